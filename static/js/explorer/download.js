// Downloading what the explorer shows.

import { messageOf } from "../lib/api.js";
import { find } from "../lib/dom.js";
import { download } from "../lib/download.js";

const SWEEP = ["-3", "3"];

/**
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} shown
 */
function order(form, shown) {
  const { size, ...choices } = Object.fromEntries(new FormData(form));
  const [width, height] = String(size).split(" × ");
  // A sweep takes the place of its own slider.
  const swept = (/** @type {string} */ shift) => shift.slice(0, shift.lastIndexOf(":")) === choices.axis;
  const query = new URLSearchParams([...shown].filter(([name, value]) => name !== "shift" || !swept(value)));
  for (const [name, value] of Object.entries({ ...choices, width, height })) {
    if (value) query.set(name, String(value));
  }
  if (choices.axis) for (const alpha of SWEEP) query.append("sweep", alpha);
  return query;
}

/**
 * @param {HTMLFormElement} form
 * @param {() => URLSearchParams} shown
 */
export function offerDownload(form, shown) {
  const button = find("[type=submit]", HTMLButtonElement, form);
  const problem = find("#download-problem", HTMLElement);
  const label = button.textContent;
  let busy = false;

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    [busy, button.textContent, problem.textContent] = [true, "Drawing…", ""];
    try {
      await download(`/api/v1/render?${order(form, shown())}`);
    } catch (error) {
      problem.textContent = messageOf(error);
    }
    [busy, button.textContent] = [false, label];
  });
}
