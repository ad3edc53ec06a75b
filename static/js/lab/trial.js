// One trial: a cross, one second of the stimulus, and an answer.

import { find } from "../lib/dom.js";
import { ResponseClock } from "../lib/response-clock.js";
import { show } from "./screens.js";
import { Stage } from "./stage.js";
import { MOTIONS } from "./wording.js";

const CROSS_MS = 400;
const KEYS = ["ArrowLeft", "ArrowRight"];

export class TrialScreen {
  #clock = new ResponseClock();
  #cross = find("#cross", HTMLElement);
  #answers = find("#answers", HTMLElement);
  #rest = find("#rest", HTMLButtonElement);
  #buttons = [...this.#answers.querySelectorAll("button")];
  /** Zooming changes the size of a CSS pixel, and the pixel ratio with it. */
  #calibratedRatio = devicePixelRatio;
  #pixelsPerDeg;
  #stage;

  /**
   * @param {import("./types.js").Scene} scene
   * @param {number} pixelsPerDeg As calibrated just now.
   */
  constructor(scene, pixelsPerDeg) {
    this.#stage = new Stage(find("#stage", HTMLElement), scene);
    this.#pixelsPerDeg = pixelsPerDeg;
    // The top of a square that turns clockwise moves to the right.
    const sides = scene.stimulus === "square" ? [1, 0] : [0, 1];
    for (const [side, button] of this.#buttons.entries()) {
      const motion = MOTIONS[scene.directions[sides[side]]];
      button.textContent = side ? `${motion} →` : `← ${motion}`;
      button.value = String(sides[side] + 1);
    }
  }

  /**
   * @param {import("./types.js").Showing} showing
   * @returns {Promise<import("../lib/outbox.js").Answer | null>} Null if the trial must be shown again.
   */
  async run(showing) {
    show("trial");
    const scale = (this.#pixelsPerDeg * this.#calibratedRatio) / devicePixelRatio;
    this.#stage.scale(scale);
    this.#clock.start();
    await new Promise((resolve) => setTimeout(resolve, CROSS_MS));
    this.#cross.hidden = true;
    const shown = await this.#stage.present(showing);
    this.#cross.hidden = false;
    // Nobody can answer a trial that ran behind another tab.
    if (this.#clock.hiddenMs > 0) return null;
    this.#clock.start();
    const value = await this.#choice();
    const details = { ...shown, pixels_per_deg: Number(scale.toFixed(2)) };
    return value ? { value, ...this.#clock.read(), details } : null;
  }

  /** @returns {Promise<number>} 1 or 2, or 0 for a break. */
  async #choice() {
    const listening = new AbortController();
    const { signal } = listening;
    this.#answers.hidden = this.#rest.hidden = false;
    const value = await new Promise((resolve) => {
      for (const button of [...this.#buttons, this.#rest]) {
        button.addEventListener("click", () => resolve(Number(button.value)), { signal });
      }
      const press = (/** @type {KeyboardEvent} */ event) => {
        if (!event.repeat && !event.altKey && !event.metaKey) this.#buttons[KEYS.indexOf(event.key)]?.click();
      };
      addEventListener("keydown", press, { signal });
    });
    listening.abort();
    this.#answers.hidden = this.#rest.hidden = true;
    return value;
  }
}
