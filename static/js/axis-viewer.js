// A walker under a slider, for the markup of `templates/axis_viewer.html`. It never makes a request.

import { find } from "./lib/dom.js";
import { _, decimalMark, number } from "./lib/i18n.js";
import { offerPause } from "./lib/pause.js";
import { Player } from "./player.js";

/**
 * @typedef {import("./player.js").Clip} Clip
 * @typedef {{mean: number, step: number, unit: string}} Values An attribute's value along its axis.
 * @typedef {{mean: Clip, step: Clip, alpha_range: [number, number], low_label: string, high_label: string, values?: Values | null}} Axis
 * @typedef {"both" | "build" | "movement"} Part
 */

// The share of a canvas's height between the floor and the tallest walker's head.
const FILLED = 0.82;
// Over the mean walker, for the other axes that a page may place beside this one.
const HEADROOM = 1.1;
const END_ALPHA = 3;
const SWEEP_ALPHA = 4;
const SWEEP_MS = 9000;

/** @param {number} value @param {number} [decimals] */
export function signed(value, decimals = 1) {
  const size = Math.abs(value).toFixed(decimals);
  const sign = Number(size) === 0 ? "" : value < 0 ? "−" : "+";
  return sign + size.replace(".", decimalMark);
}

/**
 * Where a pair of walkers or a sweep shows an axis: at ±`most`, or at the end of a shorter range.
 * @param {{alpha_range: [number, number]}} axis @param {number} [most]
 */
export const endsOf = ({ alpha_range: [low, high] }, most = END_ALPHA) => ({ low: Math.max(low, -most), high: Math.min(high, most) });

/** For a walker at an end, where no slider marks the average. @param {number} alpha */
export const fromAverage = (alpha) => _("{n} SD from the average", { n: Math.abs(alpha) });

/** Such as "≈ 1.45 m/s", to a tenth of a step. @param {Values} values @param {number} alpha */
export function valueAt({ mean, step, unit }, alpha) {
  const decimals = Math.min(6, Math.max(0, 1 - Math.floor(Math.log10(Math.abs(step)))));
  return `≈ ${_("{number} {unit}", { number: number(mean + alpha * step, decimals), unit })}`.trim();
}

/** The height of a walker's head, or its change in a step. @param {Clip} clip */
export const topOf = ({ frames }) => Math.abs(frames[0][0][2]);

/** A player's `fieldMm` with room for the tallest of these heights. @param {number[]} tops */
export const fieldFor = (tops) => Math.max(...tops) / FILLED;

/**
 * What a step does to the mean pose alone: its frames averaged.
 * @param {Clip} step
 * @returns {Clip}
 */
function buildOf({ frames }) {
  const pose = frames[0].map((point, joint) =>
    point.map((_, axis) => frames.reduce((sum, frame) => sum + frame[joint][axis], 0) / frames.length),
  );
  return { frequency_hz: 0, frames: [pose] };
}

/** Sends "change" when the axis or the exaggerated part has changed, and "slide" when the walker moves. */
export class AxisViewer extends EventTarget {
  /** @type {Axis | null} */ #axis = null;
  /** @type {Part} */ #part = "both";
  /** @type {Set<Player>} */ #players = new Set();
  /** @type {HTMLElement[]} */ #partButtons = [];
  /** @type {Clip | null} */ #build = null;
  #fieldMm = 0;
  #sweepFrame = 0;
  #root;
  #slider;
  #readout;
  #sweepButton;

  /** @param {HTMLElement} root */
  constructor(root) {
    super();
    this.#root = root;
    this.#slider = find("input", HTMLInputElement, root);
    this.#readout = find(".alpha", HTMLElement, root);
    this.#sweepButton = find("[data-do=sweep]", HTMLButtonElement, root);
    this.player = new Player(find("canvas", HTMLCanvasElement, root), { azimuth: 30 });
    this.#join(this.player, find("canvas", HTMLCanvasElement, root));

    this.#slider.addEventListener("input", () => {
      this.#stopSweep();
      this.#slide();
    });
    for (const start of ["pointerdown", "focus"]) this.#slider.addEventListener(start, () => this.#stopSweep());
    this.#sweepButton.addEventListener("click", () => (this.#sweepFrame ? this.#stopSweep() : this.sweep()));
    const lines = find("[data-do=lines]", HTMLButtonElement, root);
    lines.addEventListener("click", () => {
      this.#setAll({ lines: !this.player.options.lines });
      lines.ariaPressed = String(this.player.options.lines);
    });
    for (const button of root.querySelectorAll("button")) {
      if (button.dataset.view) button.addEventListener("click", () => this.#setAll({ azimuth: Number(button.dataset.view) }));
    }
    this.addPartSwitch(root);
    offerPause(find("[data-do=pause]", HTMLButtonElement, root), (paused) => {
      if (paused) this.#stopSweep();
      this.#setAll({ paused });
    });
  }

  get alpha() {
    return this.#slider.valueAsNumber;
  }

  /** As `endsOf` the axis on show. @param {number} [most] */
  ends(most) {
    return endsOf(this.#axis ?? { alpha_range: [0, 0] }, most);
  }

  get part() {
    return this.#part;
  }

  /** Shows another axis at the same position and phase. @param {Axis} axis */
  show(axis) {
    this.#axis = axis;
    this.#build = buildOf(axis.step);
    const [low, high] = axis.alpha_range;
    [this.#slider.min, this.#slider.max] = [String(low), String(high)];
    this.#root.style.setProperty("--average", String(low / (low - high)));
    const tallest = topOf(axis.mean) + Math.max(-low, high) * topOf(axis.step);
    // The field never shrinks, so that a live axis does not make the picture pump.
    this.#fieldMm = Math.max(this.#fieldMm, fieldFor([tallest, HEADROOM * topOf(axis.mean)]));
    find(".slider .low", HTMLElement, this.#root).textContent = axis.low_label;
    find(".slider .high", HTMLElement, this.#root).textContent = axis.high_label;
    this.#slider.ariaLabel = _("From {low} to {high}", { low: axis.low_label, high: axis.high_label });
    this.#changed();
  }

  /**
   * Makes a player show the chosen part of this axis, or of another `step` from the same mean walker.
   * @param {Player} player @param {number} alpha @param {Clip} [step]
   */
  place(player, alpha, step) {
    const weights = { both: [alpha, 0], build: [0, alpha], movement: [alpha, -alpha] }[this.#part];
    if (!this.#axis || !this.#build) return;
    player.set({ fieldMm: this.#fieldMm });
    player.blend(this.#axis.mean, step ? [step, buildOf(step)] : [this.#axis.step, this.#build], weights);
  }

  /** A player that turns, pauses and draws lines together with this one. @param {HTMLCanvasElement} canvas */
  companion(canvas) {
    const player = new Player(canvas, this.player.options);
    this.#join(player, canvas);
    return player;
  }

  /** Lets the buttons of a `part_switch` choose the part. @param {HTMLElement} within */
  addPartSwitch(within) {
    for (const button of find(".parts", HTMLElement, within).querySelectorAll("button")) {
      this.#partButtons.push(button);
      button.addEventListener("click", () => {
        this.#part = /** @type {Part} */ (button.dataset.part);
        for (const each of this.#partButtons) each.ariaPressed = String(each.dataset.part === this.#part);
        this.#changed();
      });
    }
  }

  /** @param {Player} player @param {HTMLCanvasElement} canvas */
  #join(player, canvas) {
    this.#players.add(player);
    player.set({ turnable: true });
    canvas.addEventListener("turn", () => {
      find(".turn-hint", HTMLElement, this.#root).hidden = true;
      this.#setAll({ azimuth: player.options.azimuth });
    });
  }

  /** @param {Partial<import("./player.js").Options>} options */
  #setAll(options) {
    for (const player of this.#players) player.set(options);
  }

  #changed() {
    this.#slide();
    this.dispatchEvent(new Event("change"));
  }

  #slide(alpha = this.#slider.valueAsNumber) {
    this.place(this.player, alpha);
    this.#readout.textContent = this.#axis?.values ? valueAt(this.#axis.values, alpha) : `α = ${signed(alpha)}`;
    if (!this.#sweepFrame) this.#describe();
    this.dispatchEvent(new Event("slide"));
  }

  /** Not during a sweep: nobody could listen that fast, and the first number that a page formats takes several frames. */
  #describe() {
    const { alpha } = this;
    const label = (alpha < 0 ? this.#axis?.low_label : this.#axis?.high_label) ?? "";
    this.#slider.ariaValueText = alpha ? _("{amount} towards {label}", { amount: number(Math.abs(alpha), 1), label }) : _("The average walker");
  }

  /** Moves the slider to and fro until someone takes it. */
  sweep() {
    if (!this.#axis || this.#sweepFrame) return;
    const stride = () => {
      const { low, high } = this.ends(SWEEP_ALPHA);
      return { middle: (low + high) / 2, half: (high - low) / 2 };
    };
    const offset = Math.asin(Math.max(-1, Math.min(1, (this.alpha - stride().middle) / stride().half)));
    const start = performance.now();
    /** @param {number} now */
    const tick = (now) => {
      const { middle, half } = stride(); // A live axis may change its range meanwhile.
      const alpha = middle + half * Math.sin(offset + (2 * Math.PI * (now - start)) / SWEEP_MS);
      this.#slider.valueAsNumber = alpha;
      this.#slide(alpha);
      this.#sweepFrame = requestAnimationFrame(tick);
    };
    this.#sweepButton.ariaPressed = "true";
    this.#slider.ariaValueText = _("Moving to and fro");
    this.#sweepFrame = requestAnimationFrame(tick);
  }

  #stopSweep() {
    cancelAnimationFrame(this.#sweepFrame);
    this.#sweepFrame = 0;
    this.#sweepButton.ariaPressed = "false";
    this.#describe();
  }
}
