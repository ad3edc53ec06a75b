// Which result is on show, and the requests about it.

import { page } from "./opening.js";

export const sessionPath = `/api/v1/sessions/${page.id}`;

/** @param {string[]} names @returns {Record<string, string>} These parameters of the address. */
export const inAddress = (...names) =>
  Object.fromEntries([...new URLSearchParams(location.search)].filter(([name]) => names.includes(name)));

/** It is kept in the address, so that a shared link shows the same. */
export const choice = () => inAddress("scale", "method", "components");

/** @param {string} path @param {Record<string, string>} parameters */
export const withQuery = (path, parameters) => `${path}?${new URLSearchParams(parameters)}`.replace(/\?$/, "");

/** @param {string} route @param {Record<string, string>} [more] */
export const axisPath = (route, more = {}) => withQuery(`${sessionPath}/${route}`, { ...choice(), ...more });

/**
 * What the page's parts share. They hear of a new `report` by the viewer's "change".
 * @typedef {{report: import("./report.js").Report, token: string | null}} Shown
 */
