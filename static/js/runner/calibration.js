// Degrees of visual angle, from a bank card and the viewing distance.

import { find, say } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";
import { browserStore } from "../lib/storage.js";
import { showScreen } from "./screens.js";

const CARD_CM = 8.56;

/**
 * Has the person measure their screen, and stores that with the session.
 * @param {import("./run.js").Run} run
 * @param {number} neededDeg The width and height that the study's displays take.
 * @returns {Promise<() => number>} CSS pixels a degree at the centre of the screen, at the zoom of the moment.
 */
export async function calibrate(run, neededDeg) {
  const form = find("form", HTMLFormElement, showScreen("calibration"));
  const card = find("[name=card]", HTMLInputElement, form);
  const distance = find("[name=distance]", HTMLInputElement, form);
  const pixelsPerDeg = () => (card.valueAsNumber / CARD_CM) * 2 * distance.valueAsNumber * Math.tan(Math.PI / 360);
  const update = () => {
    find("#card", HTMLElement).style.height = `${card.value}px`;
    const [width, height] = [screen.width, screen.height].map((side) => Math.round(side / pixelsPerDeg()));
    const fit =
      Math.min(width, height) < neededDeg
        ? _("Your screen spans {width}° by {height}°. The pictures take {needed}°: sit closer if you can.", { width, height, needed: neededDeg })
        : _("Your screen spans {width}° by {height}°.", { width, height });
    say("#fit", distance.validity.valid ? fit : "");
  };
  card.value = browserStore.get("lab.card_px") ?? card.value;
  form.addEventListener("input", update);
  update();
  await new Promise((resolve) => form.addEventListener("submit", resolve));
  browserStore.set("lab.card_px", card.valueAsNumber);
  // Zooming changes the size of a CSS pixel, and the pixel ratio with it.
  const devicePixels = pixelsPerDeg() * devicePixelRatio;
  const { id, preview_end } = run.session;
  const body = { card_px: card.valueAsNumber, distance_cm: distance.valueAsNumber };
  if (!preview_end) await run.request(`/api/v1/sessions/${id}/lab/calibration`, { method: "PUT", body });
  return () => devicePixels / devicePixelRatio;
}
