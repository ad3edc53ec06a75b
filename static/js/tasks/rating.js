// The rating task: one walker, and a button for each step of a scale.

import { element, find, say } from "../lib/dom.js";
import { _, _nodes, ngettext } from "../lib/i18n.js";
import { offerPause, prefersReducedMotion } from "../lib/pause.js";
import { ResponseClock } from "../lib/response-clock.js";
import { Player } from "../player.js";
import { choose, placeOfDigit } from "../runner/buttons.js";
import { loadAhead, loadClip } from "../runner/clips.js";
import { screenNamed, showInterlude, showScreen } from "../runner/screens.js";

/** @typedef {import("../runner/run.js").Run} Run */

// Enough to reach a result even if the network goes away after the start.
const TRIALS_AHEAD = 24;
/** @type {Record<number, string | undefined>} */
const VIEWS = { 0: _("from the front"), 30: _("half profile"), 90: _("from the side") };

const player = new Player(find("#walker", HTMLCanvasElement, screenNamed("rating")), { fieldMm: 2150 });
const group = find("#buttons", HTMLElement);
const clock = new ResponseClock();
/** @type {string | undefined} The place before which the last interlude was shown. */
let restedAt;

// The task is to watch a walk, so it starts moving even then.
find("#pause", HTMLElement).hidden = !prefersReducedMotion();
offerPause(find("#pause", HTMLButtonElement), (paused) => player.set({ paused }), false);

/** The first trial of each run with one view and one scale. Practice is a block of its own. @param {Run} run */
function blockStarts({ part: { trials } }) {
  const kinds = trials.map(({ view, scale, practice }) => `${view} ${scale} ${practice}`);
  return kinds.flatMap((kind, trial) => (kind === kinds[trial - 1] ? [] : [trial]));
}

/** @param {Run} run */
function describePass(run) {
  const { trials, study } = run.part;
  const { view: degrees, practice } = trials[run.position];
  const view = VIEWS[degrees] ?? _("from {degrees}°", { degrees });
  const starts = blockStarts(run).filter((start) => !trials[start].practice);
  const place = { n: starts.filter((start) => start <= run.position).length, of: starts.length, view };
  if (practice) return _("Practice · {view}", { view });
  if (starts.length === 1) return view;
  return study ? _("Block {n} of {of} · {view}", place) : _("Pass {n} of {of} · {view}", place);
}

/** A study's instructions, or a break. @param {Run} run @param {AbortSignal} signal */
async function rest(run, signal) {
  const { part, position } = run;
  const { trials, study, display_s } = part;
  const starts = blockStarts(run);
  if (!study || restedAt === run.place || (restedAt !== undefined && !starts.includes(position))) return;
  let heading = trials[position - 1]?.practice ? _("That was the practice") : _("Time for a short break");
  if (!starts.includes(position)) heading = _("Welcome back");
  if (position === 0) heading = study.title;

  const scale = part.scales[trials[position].scale];
  const count = (starts.find((start) => start > position) ?? trials.length) - position;
  const sentences = [
    trials[position].practice
      ? ngettext("Next: {n} walker for practice.", "Next: {n} walkers for practice.", count)
      : ngettext("Next: {n} walker.", "Next: {n} walkers.", count),
    part.steps === 2 ? _("{attribute}: {low_label} or {high_label}.", scale) : _("{attribute}: from {low_label} to {high_label}.", scale),
    part.answers_after_display ? ngettext("You can answer after {n} second.", "You can answer after {n} seconds.", display_s ?? 0) : "",
  ];
  const next = element("p", { class: "notice" }, sentences.join(" "));
  loadAhead(part, clipsFrom(run));
  await showInterlude({ progress: describePass(run), heading, instructions: restedAt === undefined ? part.instructions_html : "", next }, signal);
  restedAt = run.place;
}

/** @param {Run} run */
function clipsFrom({ part: { trials, clips }, position }) {
  const ahead = trials.slice(position, position + TRIALS_AHEAD);
  return ahead.map(({ walker }) => clips.replace("{walker}", encodeURIComponent(walker)));
}

/** The same buttons stay from trial to trial, and keep the focus. @param {Run} run */
function showScale({ part: { scales, trials, steps }, position }) {
  const { attribute, low_label, high_label } = scales[trials[position].scale];
  if (group.dataset.steps !== `${steps}`) {
    const numbers = Array.from({ length: steps }, (_step, place) => `${place + 1}`);
    group.replaceChildren(...numbers.map((n) => element("button", { type: "button", "aria-keyshortcuts": n.length > 1 ? "" : n }, n, " ", element("bdi"))));
    group.dataset.steps = `${steps}`;
    const [first, last, undo] = ["1", `${Math.min(steps, 9)}`, _("Backspace")].map((key) => element("kbd", {}, key));
    find("#keys", HTMLElement).replaceChildren(..._nodes("Keys {first} to {last} rate, and {undo} undoes.", { first, last, undo }));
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
  const lock = (/** @type {boolean} */ locked) => buttons.forEach((button) => (button.disabled = locked));
  lock(part.answers_after_display);
  group.dataset.state = "waiting";
  player.clear();
  say("#stage-note", "");
  await rest(run, signal);

  const [path, ...ahead] = clipsFrom(run);
  say("#stage-note", _("Loading the walker…"));
  const clip = await loadClip(part, path);
  if (signal.aborted) return null;
  say("#stage-note", "");
  group.dataset.state = "asking";
  player.set({ azimuth: part.trials[run.position].view });
  player.show(clip);
  clock.start();
  loadAhead(part, ahead);
  if (part.display_s) {
    clock.after(1000 * part.display_s, signal, () => {
      player.clear();
      say("#stage-note", _("Give your answer."));
      lock(false);
    });
  }
  return { value: 1 + (await choose(buttons, placeOfDigit, signal)), ...clock.read() };
}

/** @type {NonNullable<import("../runner/main.js").Task["progress"]>} */
export function progress(run) {
  const { part, position, answers, done } = run;
  // In a study, a block that is over stays as it is.
  if (part.study) return { canUndo: !done && !blockStarts(run).includes(position) };
  const canUndo = position > 0;
  const [value, max] = [new Set([...answers.keys()].map((trial) => part.trials[trial].walker)).size, part.min_walkers];
  if (done) return { canUndo, canFinish: true, advice: _("You have rated every walker from every side.") };
  if (value >= max) return { canUndo, canFinish: true, advice: _("Your axis is ready. Keep going if you can: more ratings make it sharper.") };
  const more = ngettext("{n} more, and you can see your axis.", "{n} more, and you can see your axis.", max - value);
  return { value, max, canUndo, advice: value ? more : _("Go by your first impression. There are no wrong answers.") };
}
