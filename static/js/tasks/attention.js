// An attention check. Its buttons lie where a rating's do, so that someone who does not look just clicks on.

import { element, find, say } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";
import { ResponseClock } from "../lib/response-clock.js";
import { choose, placeOfDigit } from "../runner/buttons.js";
import { showScreen } from "../runner/screens.js";

const clock = new ResponseClock();

/** @type {import("../runner/main.js").Task["ask"]} */
export async function ask({ part, position }, signal) {
  const n = /** @type {any} */ (part).asked[position];
  const screen = showScreen("attention");
  say("#attention", _("Choose {n}", { n }));
  say("#attention-note", _("This is an attention check. To show that you are reading this, choose {n}.", { n }));
  const buttons = Array.from({ length: part.steps }, (_step, place) => element("button", { type: "button" }, `${place + 1}`));
  find(".buttons", HTMLElement, screen).replaceChildren(...buttons);
  clock.start();
  return { value: 1 + (await choose(buttons, placeOfDigit, signal)), ...clock.read() };
}

/** The count of the trials around it. @type {NonNullable<import("../runner/main.js").Task["progress"]>} */
export const progress = ({ part, position, session }) => ({
  value: part.due?.[position],
  max: session.parts.find((each) => each.part === 0)?.n_trials ?? Infinity,
  canUndo: false,
});
