// Trials that are fixed beforehand and come in blocks: where a person is, the breaks, and the clips ahead.

import { element } from "../lib/dom.js";
import { _, ngettext } from "../lib/i18n.js";
import { loadAhead } from "./clips.js";
import { showInterlude } from "./screens.js";
import { waitS } from "./viewing.js";

/**
 * @typedef {import("./run.js").Run} Run
 * @typedef {{count: number, practice: boolean, scale: Run["part"]["scales"][number]}} Block
 */

// Enough to reach a result even if the network goes away after the start.
const TRIALS_AHEAD = 24;
/** @type {Record<number, string | undefined>} */
const VIEWS = { 0: _("from the front"), 30: _("half profile"), 90: _("from the side") };

/** @type {string | undefined} The place before which the last interlude was shown. */
let restedAt;

/** The first trial of each run with one view and one scale. Practice is a block of its own. @param {Run} run */
function blockStarts({ part: { trials } }) {
  const kinds = trials.map(({ view, scale, practice }) => `${view} ${scale} ${practice}`);
  return kinds.flatMap((kind, trial) => (kind === kinds[trial - 1] ? [] : [trial]));
}

/** @param {Run} run */
export function describePass(run) {
  const { trials, study } = run.part;
  const { view: degrees, practice } = trials[run.position];
  const view = VIEWS[degrees] ?? _("from {degrees}°", { degrees });
  const starts = blockStarts(run).filter((start) => !trials[start].practice);
  const place = { n: starts.filter((start) => start <= run.position).length, of: starts.length, view };
  if (practice) return _("Practice · {view}", { view });
  if (starts.length === 1) return view;
  return study ? _("Block {n} of {of} · {view}", place) : _("Pass {n} of {of} · {view}", place);
}

/**
 * A study's instructions, or a break.
 * @param {Run} run
 * @param {(block: Block) => string[]} announce
 * @param {AbortSignal} signal
 */
export async function rest(run, announce, signal) {
  const { part, position } = run;
  const { trials, study } = part;
  const starts = blockStarts(run);
  if (!study || restedAt === run.place || (restedAt !== undefined && !starts.includes(position))) return;
  let heading = trials[position - 1]?.practice ? _("That was the practice") : _("Time for a short break");
  if (!starts.includes(position)) heading = _("Welcome back");
  if (position === 0) heading = study.title;

  const scale = part.scales[trials[position].scale];
  const count = (starts.find((start) => start > position) ?? trials.length) - position;
  const sentences = [
    ...announce({ count, practice: trials[position].practice, scale }),
    waitS(part) ? ngettext("You can answer after {n} second.", "You can answer after {n} seconds.", waitS(part)) : "",
  ];
  const next = element("p", { class: "notice" }, sentences.join(" "));
  loadAhead(part, clipsFrom(run));
  await showInterlude({ progress: describePass(run), heading, instructions: restedAt === undefined ? part.instructions_html : "", next }, signal);
  restedAt = run.place;
}

/** @param {Run} run */
export function clipsFrom({ part: { trials, clips, scales, condition }, position }) {
  const ahead = trials.slice(position, position + TRIALS_AHEAD);
  return ahead.flatMap(({ walker, left, right, scale }) => {
    const path = clips.replace("{condition}", scales[scale].condition ?? condition);
    return (left && right ? [left, right] : [walker]).map((id) => path.replace("{walker}", encodeURIComponent(id)));
  });
}

/** In a study, a block that is over stays as it is. @param {Run} run */
export const studyProgress = (run) => ({ canUndo: !run.done && !blockStarts(run).includes(run.position) });
