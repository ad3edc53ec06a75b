// Downloading what the explorer shows.

import { messageOf } from "../lib/api.js";
import { find } from "../lib/dom.js";
import { download } from "../lib/download.js";
import { _ } from "../lib/i18n.js";

/** @typedef {(swept: string, aspect: number) => URLSearchParams} Shown What is on show, for a picture this wide for its height. */

/**
 * @param {HTMLFormElement} form
 * @param {Shown} shown
 */
function order(form, shown) {
  const { size, ...choices } = Object.fromEntries(new FormData(form));
  const [width, height] = String(size).split(" × ").map(Number);
  const query = shown(String(choices.axis), width / height);
  for (const [name, value] of Object.entries({ ...choices, width, height })) {
    if (value) query.set(name, String(value));
  }
  return query;
}

/**
 * @param {HTMLFormElement} form
 * @param {Shown} shown
 */
export function offerDownload(form, shown) {
  const button = find("[type=submit]", HTMLButtonElement, form);
  const problem = find("#download-problem", HTMLElement);
  const label = button.textContent;
  let busy = false;

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    [busy, button.textContent, problem.textContent] = [true, _("Drawing…"), ""];
    try {
      await download(`/api/v1/render?${order(form, shown)}`);
    } catch (error) {
      problem.textContent = messageOf(error);
    }
    [busy, button.textContent] = [false, label];
  });
}
