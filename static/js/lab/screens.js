// The screens of a session, of which one shows at a time.

import { find } from "../lib/dom.js";

/** @param {string} id */
export function show(id) {
  const screen = find(`#${id}`, HTMLElement);
  if (!screen.hidden) return screen;
  for (const each of document.querySelectorAll("main > section")) each.toggleAttribute("hidden", each !== screen);
  find("h1", HTMLElement, screen).focus();
  return screen;
}

/** @param {string} message */
export function tell(message) {
  find(".lead", HTMLElement, show("message")).textContent = message;
}

/**
 * Shows the instructions and the progress, until the participant goes on.
 * @param {string} heading
 * @param {number} answered
 * @param {number} total
 */
export async function pause(heading, answered, total) {
  find("#pause h1", HTMLElement).textContent = heading;
  find("#count", HTMLElement).textContent = `${answered} of ${total} trials done`;
  Object.assign(find("#progress", HTMLProgressElement), { max: total, value: answered });
  show("pause");
  await new Promise((resolve) => find("#go", HTMLButtonElement).addEventListener("click", resolve, { once: true }));
  // The whole screen crops less. Where that is not allowed, the trials record what was cropped.
  if (document.fullscreenEnabled) await document.documentElement.requestFullscreen().catch(() => {});
}
