// Walkers as a study's settings show them (tasks/viewing.py), and a record of what was really shown.

import { find, say } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";
import { offerPause, prefersReducedMotion } from "../lib/pause.js";
import { ResponseClock } from "../lib/response-clock.js";
import { Player } from "../player.js";
import { choose } from "./buttons.js";
import { showScreen } from "./screens.js";

/**
 * @typedef {import("../player.js").Clip} Clip
 * @typedef {object} Settings
 * @property {number | null} display_s
 * @property {boolean} answers_after_display
 * @property {number | null} min_display_s
 * @property {number} dot_mm
 * @property {number} mask_dots
 * @property {import("../lib/mask.js").Plan} [mask]
 * @property {number | null} walker_deg
 * @property {number} walker_mm
 */

const FIELD_MM = 2150;
const MASK_WIDTH_MM = 2600;
// As in player.js: the field's least width, and the height of its middle above the floor.
const [FIELD_WIDTH, EYE_HEIGHT] = [0.6, 0.42];

/** For how long the buttons wait. @param {Settings} settings */
export const waitS = ({ answers_after_display, display_s, min_display_s }) => (answers_after_display ? display_s : min_display_s) ?? 0;

/** @param {AbortSignal} signal @returns {() => number} Stops, and says how many of the screen's refreshes were missed. */
function countDroppedFrames(signal) {
  /** @type {number[]} */
  const gaps = [];
  let [last, frame] = [NaN, 0];
  const tick = (/** @type {number} */ now) => {
    if (now > last) gaps.push(now - last);
    [last, frame] = [now, requestAnimationFrame(tick)];
  };
  frame = requestAnimationFrame(tick);
  document.addEventListener("visibilitychange", () => (last = NaN), { signal });
  signal.addEventListener("abort", () => cancelAnimationFrame(frame));
  return () => {
    cancelAnimationFrame(frame);
    // Not the median, which would pass a page that misses most refreshes for a slow screen.
    const refresh = gaps.sort((a, b) => a - b)[Math.floor(gaps.length / 10)];
    return gaps.reduce((sum, gap) => sum + Math.max(0, Math.round(gap / refresh) - 1), 0);
  };
}

/** Each trial starts at another of the largest mask's dots. @param {import("./run.js").Run} run @param {Clip[]} clips */
async function masked({ part: { mask, mask_dots }, position }, clips) {
  if (!mask) return clips;
  const { withMask } = await import("../lib/mask.js");
  const first = (position * 137) % mask.places.length;
  const places = [...mask.places.slice(first), ...mask.places.slice(0, first)];
  return clips.map((clip) => withMask(clip, { ...mask, places }, mask_dots, false));
}

/** One screen's walkers, side by side on canvases of one size. */
export class Viewing {
  #clock = new ResponseClock();
  #players;

  /** @param {string} name The screen's. @param {HTMLCanvasElement[]} canvases @param {string} note @param {string} pause Selectors. */
  constructor(name, canvases, note, pause) {
    this.name = name;
    this.canvas = canvases[0];
    this.note = note;
    this.#players = canvases.map((canvas) => new Player(canvas, { fieldMm: FIELD_MM }));
    // The task is to watch a walk, so it starts moving even then.
    find(pause, HTMLElement).hidden = !prefersReducedMotion();
    offerPause(find(pause, HTMLButtonElement), (paused) => this.#players.forEach((player) => player.set({ paused })), false);
  }

  /** @param {string} note In place of the walkers. */
  clear(note) {
    for (const player of this.#players) player.clear();
    say(this.note, note);
  }

  /** CSS pixels that the player's field spans. */
  get #span() {
    return Math.min(this.canvas.clientHeight, this.canvas.clientWidth / FIELD_WIDTH);
  }

  /**
   * Shows the screen, after a calibration if the study needs one.
   * @param {import("./run.js").Run} run @param {AbortSignal} signal
   * @returns {Promise<{perMm: number, pixels_per_deg?: number}>}
   */
  async fit(run, signal) {
    const { mask, walker_deg, walker_mm } = run.part;
    const room = () => Math.min(this.#span / FIELD_MM, mask ? this.canvas.clientWidth / MASK_WIDTH_MM : Infinity);
    if (!walker_deg) return showScreen(this.name) && { perMm: room() };
    const { showCalibrated } = await import("./calibration.js");
    // On a flat screen, a degree away from the centre is longer than the one at the centre.
    const degPerMm = Math.tan((walker_deg * Math.PI) / 360) / Math.tan(Math.PI / 360) / walker_mm;
    const pixels_per_deg = await showCalibrated(run, this.name, () => room() / degPerMm, signal);
    return { perMm: pixels_per_deg * degPerMm, pixels_per_deg };
  }

  /**
   * Resolves with an answer whose value is the place of the button that was pressed.
   * @param {import("./run.js").Run} run
   * @param {{clips: Clip[], view: number, group: HTMLElement, placeOf: (event: KeyboardEvent) => number}} trial
   * @param {AbortSignal} signal
   */
  async ask(run, { clips, view, group, placeOf }, signal) {
    const [{ part }, clock] = [run, this.#clock];
    const [shown, { perMm, pixels_per_deg }] = [await masked(run, clips), await this.fit(run, signal)];
    if (signal.aborted) return null;
    const fieldMm = this.#span / perMm || FIELD_MM;
    const lift = EYE_HEIGHT * (fieldMm - FIELD_MM); // Keeps a smaller walker in the middle.
    say(this.note, "");
    group.dataset.state = "asking";
    this.#players.forEach((player, side) => {
      player.set({ azimuth: view, fieldMm, dotSize: part.dot_mm });
      player.show({ ...shown[side], frames: shown[side].frames.map((frame) => frame.map(([x, y, z]) => [x, y, z + lift])) });
    });
    clock.start();

    const dropped = countDroppedFrames(signal);
    /** @type {Record<string, number> | undefined} */
    let details;
    const endDisplay = () => {
      const walker_px = (part.walker_mm * this.#span) / fieldMm;
      const angle = pixels_per_deg && { walker_deg: Math.round((36_000 / Math.PI) * Math.atan((walker_px / pixels_per_deg) * Math.tan(Math.PI / 360))) / 100 };
      details ??= { shown_ms: Math.round(clock.visibleMs), dropped_frames: dropped(), walker_px: Math.round(walker_px), ...angle };
    };
    if (part.display_s) clock.after(1000 * part.display_s, signal, () => [endDisplay(), this.clear(_("Give your answer."))]);
    const buttons = /** @type {HTMLButtonElement[]} */ ([...group.querySelectorAll("[aria-keyshortcuts]")]);
    for (const button of buttons) button.disabled = waitS(part) > 0;
    clock.after(1000 * waitS(part), signal, () => buttons.forEach((button) => (button.disabled = false)));
    const value = await choose(buttons, placeOf, signal);
    endDisplay();
    return { value, ...clock.read(), ...(part.study && { details }) };
  }
}
