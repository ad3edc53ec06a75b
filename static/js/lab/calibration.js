// Degrees of visual angle, from a bank card and the viewing distance.

import { find } from "../lib/dom.js";
import { browserStore } from "../lib/storage.js";
import { show } from "./screens.js";

const CARD_CM = 8.56;

/** @typedef {{card_px: number, distance_cm: number}} Calibration The card's long side is in CSS pixels. */

/**
 * At the centre of the screen.
 * @param {Calibration} calibration
 */
export const pixelsPerDeg = ({ card_px, distance_cm }) =>
  (card_px / CARD_CM) * 2 * distance_cm * Math.tan(Math.PI / 360);

/**
 * @param {number} neededDeg The width and height that the study's displays take.
 * @returns {Promise<Calibration>}
 */
export async function calibrate(neededDeg) {
  const form = find("form", HTMLFormElement, show("calibration"));
  const card = find("[name=card]", HTMLInputElement, form);
  const distance = find("[name=distance]", HTMLInputElement, form);
  const read = () => ({ card_px: card.valueAsNumber, distance_cm: distance.valueAsNumber });
  const update = () => {
    find("#card", HTMLElement).style.height = `${card.value}px`;
    const [width, height] = [screen.width, screen.height].map((side) => Math.round(side / pixelsPerDeg(read())));
    const advice = Math.min(width, height) < neededDeg ? ` The pictures take ${neededDeg}°: sit closer if you can.` : "";
    find("#fit", HTMLElement).textContent = distance.validity.valid ? `Your screen spans ${width}° by ${height}°.${advice}` : "";
  };
  const earlier = browserStore.get("lab.card_px");
  if (earlier) card.value = earlier;
  form.addEventListener("input", update);
  update();
  await new Promise((resolve) => form.addEventListener("submit", (event) => resolve(event.preventDefault())));
  browserStore.set("lab.card_px", card.valueAsNumber);
  return read();
}
