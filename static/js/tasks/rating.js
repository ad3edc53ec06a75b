// The rating task: one walker, and a button for each step of a scale.

import { element, find, say } from "../lib/dom.js";
import { _, _nodes, ngettext } from "../lib/i18n.js";
import { clipsFrom, describePass, rest, studyProgress } from "../runner/blocks.js";
import { placeOfDigit } from "../runner/buttons.js";
import { loadAhead, loadClip } from "../runner/clips.js";
import { screenNamed, showScreen } from "../runner/screens.js";
import { Viewing, waitS } from "../runner/viewing.js";

/** @typedef {import("../runner/run.js").Run} Run */

/** @type {Record<string, number | undefined>} The two keys after 9 stand for 10 and 11. */
const LAST_KEYS = { Digit0: 9, Numpad0: 9, Minus: 10, NumpadSubtract: 10 };
const KEY_NAMES = "1234567890-";

const viewing = new Viewing("rating", [find("#walker", HTMLCanvasElement, screenNamed("rating"))], "#stage-note", "#pause");
const group = find("#buttons", HTMLElement);

/** @param {import("../runner/blocks.js").Block} block @param {number} steps */
const announce = ({ count, practice, scale }, steps) => [
  practice ? ngettext("Next: {n} walker for practice.", "Next: {n} walkers for practice.", count) : ngettext("Next: {n} walker.", "Next: {n} walkers.", count),
  (scale.steps ?? steps) === 2 ? _("{attribute}: {low_label} or {high_label}.", scale) : _("{attribute}: from {low_label} to {high_label}.", scale),
];

/** The same buttons stay from trial to trial, and keep the focus. @param {Run} run */
function showScale({ part, position }) {
  const { attribute, low_label, high_label, steps = part.steps } = part.scales[part.trials[position].scale];
  if (group.dataset.steps !== `${steps}`) {
    const keys = [...KEY_NAMES.slice(0, steps)];
    group.replaceChildren(...keys.map((key, place) => element("button", { type: "button", "aria-keyshortcuts": key }, `${place + 1} `, element("bdi"))));
    group.dataset.steps = `${steps}`;
    const [first, last, undo] = ["1", KEY_NAMES[steps - 1], _("Backspace")].map((key) => element("kbd", {}, key));
    const hint =
      steps > 9
        ? _nodes("The row of keys from {first} to {last} rates, and {undo} undoes.", { first, last, undo })
        : _nodes("Keys {first} to {last} rate, and {undo} undoes.", { first, last, undo });
    find("#keys", HTMLElement).replaceChildren(...hint);
  }
  say("#attribute", attribute);
  for (const selector of ["#low-end", "#buttons :first-child > bdi"]) say(selector, low_label);
  for (const selector of ["#high-end", "#buttons :last-child > bdi"]) say(selector, high_label);
  // A long word is set smaller, so that it need not break.
  const longest = (/** @type {string} */ text) => `${Math.max(...text.split(/\s/).map((word) => word.length))}`;
  find("#attribute", HTMLElement).style.setProperty("--letters", longest(attribute));
  find(".scale", HTMLElement).style.setProperty("--letters", longest(`${low_label} ${high_label}`));
  return [...group.querySelectorAll("button")];
}

/** @type {import("../runner/main.js").Task["ask"]} */
export async function ask(run, signal) {
  const { part } = run;
  showScreen("rating");
  say("#pass", describePass(run));
  const buttons = showScale(run);
  for (const button of buttons) button.disabled = waitS(part) > 0;
  group.dataset.state = "waiting";
  viewing.clear("");
  await viewing.fit(run, signal);
  await rest(run, (block) => announce(block, part.steps), signal);

  const [path, ...ahead] = clipsFrom(run);
  viewing.clear(_("Loading the walker…"));
  const clips = [await loadClip(part, path)];
  if (signal.aborted) return null;
  loadAhead(part, ahead);
  const placeOf = (/** @type {KeyboardEvent} */ event) => LAST_KEYS[event.code] ?? placeOfDigit(event);
  const given = await viewing.ask(run, { clips, view: part.trials[run.position].view, group, placeOf }, signal);
  return given && { ...given, value: given.value + 1 };
}

/** @type {NonNullable<import("../runner/main.js").Task["progress"]>} */
export function progress(run) {
  const { part, position, answers, done } = run;
  if (part.study) return studyProgress(run);
  const canUndo = position > 0;
  const [value, max] = [new Set([...answers.keys()].map((trial) => part.trials[trial].walker)).size, part.min_walkers];
  if (done) return { canUndo, canFinish: true, advice: _("You have rated every walker from every side.") };
  if (value >= max) return { canUndo, canFinish: true, advice: _("Your axis is ready. Keep going if you can: more ratings make it sharper.") };
  const more = ngettext("{n} more, and you can see your axis.", "{n} more, and you can see your axis.", max - value);
  return { value, max, canUndo, advice: value ? more : _("Go by your first impression. There are no wrong answers.") };
}
