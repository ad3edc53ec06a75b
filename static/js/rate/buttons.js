// The rating buttons and their keys. A double click or a held key rates one walker.

import { element, find } from "../lib/dom.js";

// Some phones report the second tap of a double tap as a click of its own.
const DOUBLE_TAP_MS = 300;

export class Buttons {
  #buttons;

  /**
   * @param {HTMLElement} group
   * @param {number} steps
   * @param {(value: number) => void} onRate
   */
  constructor(group, steps, onRate) {
    this.#buttons = Array.from({ length: steps }, (_, step) => {
      const button = element("button", { type: "button", "aria-keyshortcuts": `${step + 1}` }, `${step + 1}`);
      if (step === 0 || step === steps - 1) button.append(" ", element("bdi"));
      button.style.setProperty("--share", `${(100 * step) / (steps - 1)}%`);
      let tappedAt = -Infinity;
      button.addEventListener("click", ({ detail, timeStamp }) => {
        const again = detail > 1 || (detail === 1 && timeStamp - tappedAt < DOUBLE_TAP_MS);
        tappedAt = timeStamp;
        if (again) return;
        button.animate({ backgroundColor: ["#5b6478"], offset: 0 }, 250);
        onRate(step + 1);
      });
      return button;
    });
    group.dataset.steps = `${steps}`;
    group.replaceChildren(...this.#buttons);
  }

  /** @param {import("./run.js").Scale} scale */
  label({ low_label, high_label }) {
    find("bdi", HTMLElement, this.#buttons[0]).textContent = low_label;
    find("bdi", HTMLElement, this.#buttons[this.#buttons.length - 1]).textContent = high_label;
  }

  /** @param {boolean} disabled */
  set disabled(disabled) {
    for (const button of this.#buttons) button.disabled = disabled;
  }

  /** @param {HTMLButtonElement} undo */
  listenToKeys(undo) {
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
      // By position too, because some layouts need Shift for digits or have other digits.
      const digit = Number(event.key) || Number(event.code.match(/^Digit(\d)$/)?.[1]);
      const button = event.key === "Backspace" ? undo : this.#buttons[digit - 1];
      if (button || (event.repeat && event.key === "Enter")) event.preventDefault();
      if (!event.repeat) button?.click();
    });
  }
}
