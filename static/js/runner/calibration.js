// Degrees of visual angle, from a bank card and the viewing distance.

import { find, say } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";
import { browserStore } from "../lib/storage.js";
import { screenNamed, showScreen } from "./screens.js";

const CARD_CM = 8.56;

const form = find("form", HTMLFormElement, screenNamed("calibration"));
const card = find("[name=card]", HTMLInputElement, form);
const distance = find("[name=distance]", HTMLInputElement, form);
/** Zooming changes the size of a CSS pixel, and the pixel ratio with it. */
let devicePixelsPerDeg = 0;
let measuredCm = 0;

const drawCard = () => (find("#card", HTMLElement).style.height = `${card.value}px`);
card.value = browserStore.get("lab.card_px") ?? card.value;
card.addEventListener("input", drawCard);
drawCard();

/** Has the person measure their screen, and stores that. @param {import("./run.js").Run} run @param {AbortSignal} signal */
async function measure(run, signal) {
  showScreen("calibration");
  await new Promise((resolve) => form.addEventListener("submit", resolve, { signal }));
  const body = { card_px: card.valueAsNumber, distance_cm: (measuredCm = distance.valueAsNumber) };
  browserStore.set("lab.card_px", body.card_px);
  devicePixelsPerDeg = (body.card_px / CARD_CM) * 2 * body.distance_cm * Math.tan(Math.PI / 360) * devicePixelRatio;
  // The whole screen has more room, where that is allowed.
  if (document.fullscreenEnabled) await document.documentElement.requestFullscreen().catch(() => {});
  const { id, preview_end } = run.session;
  if (!preview_end) await run.request(`/api/v1/sessions/${id}/calibration`, { method: "PUT", body });
}

/**
 * Shows a task's screen, once it has room for its pictures at their visual angle. Until then the person measures.
 * @param {import("./run.js").Run} run
 * @param {string} name The screen's.
 * @param {() => number} roomPerDeg The most CSS pixels a degree at which the pictures fit.
 * @param {AbortSignal} signal
 * @returns {Promise<number>} CSS pixels a degree at the centre of the screen.
 */
export async function showCalibrated(run, name, roomPerDeg, signal) {
  for (;;) {
    if (devicePixelsPerDeg) {
      showScreen(name);
      const pixelsPerDeg = devicePixelsPerDeg / devicePixelRatio;
      if (roomPerDeg() >= pixelsPerDeg) return pixelsPerDeg;
      const cm = Math.floor((measuredCm * roomPerDeg()) / pixelsPerDeg);
      const tooSmall = _("This window is too small for the study's pictures. Enlarge it, or continue on a larger screen.");
      const tooFar = _("From there, the pictures do not fit in this window. Sit no more than {cm} cm away and enter that distance, or use a larger window or screen.", { cm });
      say("#misfit", cm < Number(distance.min) ? tooSmall : tooFar);
    }
    await measure(run, signal);
  }
}
