// The sessions whose tokens this browser holds.

import { siteUrl } from "./api.js";
import { browserStore, tabStore } from "./storage.js";

/** @typedef {{id: string, token: string, title: string, study: string | null, usedAt: number}} Remembered */

/**
 * Keeps a session's token, and notes that the person at this tab is its owner.
 * @param {Omit<Remembered, "usedAt">} session
 */
export function remember({ id, token, title, study }) {
  browserStore.set(`session.${id}`, { id, token, title, study, usedAt: Date.now() });
  tabStore.set(`owner.${id}`, true);
}

/** @param {string} id */
export function forget(id) {
  browserStore.set(`session.${id}`, undefined);
  tabStore.set(`owner.${id}`, undefined);
}

/** @returns {Remembered[]} The most recent first. */
export function rememberedSessions() {
  return browserStore
    .keys("session.")
    .map((key) => browserStore.get(key))
    .sort((a, b) => b.usedAt - a.usedAt);
}

/**
 * False when only the browser knows the session, so that someone else may be sitting here now.
 * @param {string} id
 */
export const ownerIsHere = (id) => tabStore.get(`owner.${id}`) === true;

/**
 * A session's token, from a private link or from storage. It is taken out of the address bar, so that
 * copying the address never passes it on.
 * @param {string} id
 * @returns {string | null}
 */
export function tokenFor(id) {
  const known = browserStore.get(`session.${id}`);
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (linked) {
    // A mangled link must not cost this browser the token that it has.
    remember({ id, token: linked, title: "", study: null, ...known });
    history.replaceState(history.state, "", location.pathname + location.search);
  }
  return known?.token ?? linked;
}

/**
 * @param {string} id
 * @param {string} token
 */
export const privateLink = (id, token) => `${location.origin}${siteUrl(`/rate/${id}`)}#token=${token}`;

/**
 * Goes to another page of a session, carrying the token along where storage cannot.
 * @param {string} path
 * @param {string} token
 */
export function goWithToken(path, token) {
  location.assign(siteUrl(path) + (browserStore.shared ? "" : `#token=${token}`));
}

/** @returns {Promise<Record<string, number | undefined>>} What a session records about the display. */
export async function describeDevice() {
  /** @type {number[]} */
  const times = [];
  await new Promise((resolve) => {
    /** @param {number} time */
    const tick = (time) => (times.push(time) < 13 ? requestAnimationFrame(tick) : resolve(null));
    requestAnimationFrame(tick);
    setTimeout(resolve, 600); // A hidden tab draws no frames.
  });
  const gaps = times.slice(1).map((time, before) => time - times[before]);
  const median = gaps.sort((a, b) => a - b)[gaps.length >> 1];
  return {
    refresh_hz: median > 0.5 ? Math.round(1000 / median) || undefined : undefined,
    pixel_ratio: devicePixelRatio,
    viewport_width: innerWidth,
    viewport_height: innerHeight,
  };
}
