// What the rating page says about how far a person is, and whether it is saved.

import { find, say } from "../lib/dom.js";
import { outbox } from "../lib/outbox.js";

/** @type {Record<number, string | undefined>} */
const VIEWS = { 0: "from the front", 30: "half profile", 90: "from the side" };

/** @param {import("./run.js").Run} run */
export function describePass({ session: { trials, study }, blockStarts, position, done }) {
  if (done) return "All rated";
  const { view, practice } = trials[position];
  const starts = blockStarts.filter((start) => !trials[start].practice);
  const block = `${study ? "Block" : "Pass"} ${starts.filter((start) => start <= position).length} of ${starts.length}`;
  const seen = VIEWS[view] ?? `from ${view}°`;
  return practice || starts.length > 1 ? `${practice ? "Practice" : block} · ${seen}` : seen;
}

/** @param {import("./run.js").Run} run */
function encourage({ session, walkersRated, ratings, done }) {
  const missing = session.min_walkers - walkersRated;
  if (done) return "You have rated every walker from every side.";
  if (ratings === 0) return "Go by your first impression. There are no wrong answers.";
  if (missing > 0) return `${missing} more, and you can see your axis.`;
  return "Your axis is ready. Keep going if you can: more ratings make it sharper.";
}

/** @param {import("./run.js").Run} run */
export function showProgress(run) {
  const { min_walkers, trials, study } = run.session;
  const unlocked = study ? run.done : run.walkersRated >= min_walkers;
  const [value, max] = unlocked || study ? [run.ratings, trials.length] : [run.walkersRated, min_walkers];
  Object.assign(find("#progress", HTMLProgressElement), { max, value });
  say("#count", `${value} of ${max} rated`);
  say("#pass", describePass(run));
  say("#encouragement", encourage(run));
  find("#undo", HTMLButtonElement).disabled = !run.canUndo;
  find("#finish", HTMLButtonElement).disabled = !unlocked;
}

/** @param {string} id */
export function showSaving(id) {
  const waiting = outbox.unconfirmed(id).size;
  say("#saving", waiting ? `Saving ${waiting}…` : "All saved");
  const offline = "The server cannot be reached. Your ratings are safe in this browser and will be sent by themselves.";
  const refused = outbox.refusal?.id === id && `A rating was not saved. ${outbox.refusal.message}`;
  say("#trouble", refused || (waiting && outbox.stalled ? offline : ""));
}
