// What the blind check found, and exactly what that shows.

import { find, say } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";

/** @typedef {NonNullable<import("./report.js").Report["check"]>} Check */

/** @param {Check} check */
function meaning({ state, blind, is_this_axis, n_ratings }) {
  if (!is_this_axis) return _("That test was of another axis, made from the {n} ratings at the time. It says nothing about this one.", { n: n_ratings ?? 0 });
  if (state === "failed") return _("That is too few to rule out luck. It does not show that the axis is wrong: a faint impression often needs more ratings.");
  if (!blind) return _("The axis had been opened before the test ended, so it was not a blind test: the choices may follow the memory of it.");
  return _("The test was blind, and fewer than 1 in 40 guessers pass it. It shows that the axis points the way this rater sees the trait. It does not show which cue counted, or that other people agree.");
}

/** @param {Check | null} check */
export function showCheck(check) {
  const over = check?.state === "passed" || check?.state === "failed";
  find("#check", HTMLElement).hidden = !over;
  find("#test-axis", HTMLElement).hidden = over || !check;
  say("#check-meaning", over ? meaning(check) : "");
  if (!over) return;
  const counts = { hits: check.hits, n: check.answered };
  const earlier = !check.is_this_axis && _("An earlier axis predicted {hits} of {n} choices.", counts);
  say("#check [data-for=owner]", earlier || _("Your axis predicted {hits} of your {n} choices.", counts));
  say("#check [data-for=guest]", earlier || _("This axis predicted {hits} of its rater's {n} choices.", counts));
  let standing = check.blind ? _("Blind test passed") : _("Not a blind test");
  if (check.state === "failed") standing = _("Not settled by this test");
  say("#check .badge", earlier ? "" : standing);
  find("#check", HTMLElement).classList.toggle("confirmed", check.confirms);
}
