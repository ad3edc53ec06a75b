// What the dashboard's panels share.

import { element } from "../lib/dom.js";

/** @param {string} condition */
export const conditionName = (condition) => condition.replace("_", " ");

/** @param {number | null | undefined} value */
export const twoPlaces = (value) => value?.toFixed(2).replace("-", "−") ?? "–";

/**
 * Gives a container so many marks. Those that it has stay, so that they move instead of jumping.
 * @param {HTMLElement} container
 * @param {number} count
 */
export function marksIn(container, count) {
  while (container.childElementCount > count) container.lastElementChild?.remove();
  container.append(...Array.from({ length: count - container.childElementCount }, () => element("span")));
  return container.querySelectorAll("span");
}
