// A pause button for whatever moves.

import { _ } from "./i18n.js";

export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Starts paused where reduced motion is preferred, unless `startPaused` says otherwise.
 * @param {HTMLButtonElement} button
 * @param {(paused: boolean) => void} apply Called at once and on every change.
 * @param {boolean} [startPaused]
 */
export function offerPause(button, apply, startPaused = prefersReducedMotion()) {
  let paused = startPaused;
  const update = () => {
    button.textContent = paused ? _("Play") : _("Pause");
    apply(paused);
  };
  button.addEventListener("click", () => {
    paused = !paused;
    update();
  });
  update();
}
