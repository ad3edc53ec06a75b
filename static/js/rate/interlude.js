// A study's instructions and its breaks.

import { find, say } from "../lib/dom.js";
import { describePass } from "./progress.js";

/** @param {import("./run.js").Run} run */
function heading({ session, position, atBlockStart }) {
  if (position === 0) return session.study?.title ?? "";
  if (!atBlockStart) return "Welcome back";
  return session.trials[position - 1].practice ? "That was the practice" : "Time for a short break";
}

/** @param {import("./run.js").Run} run */
function whatComes({ session, position, blockStarts }) {
  const { scale, practice } = session.trials[position];
  const { attribute, low_label, high_label } = session.scales[scale];
  const count = (blockStarts.find((start) => start > position) ?? session.trials.length) - position;
  const walkers = `${count} ${count === 1 ? "walker" : "walkers"}${practice ? " for practice" : ""}`;
  const ends = session.steps === 2 ? `${low_label} or ${high_label}` : `from ${low_label} to ${high_label}`;
  const wait = session.answers_after_display ? ` You can answer after ${session.display_s} seconds.` : "";
  return `Next: ${walkers}. ${attribute}: ${ends}.${wait}`;
}

/**
 * Resolves when the person goes on.
 * @param {import("./run.js").Run} run
 * @param {boolean} withInstructions
 */
export function showInterlude(run, withInstructions) {
  const dialog = find("#interlude", HTMLDialogElement);
  say("#interlude .eyebrow", describePass(run));
  say("#interlude h2", heading(run));
  say("#interlude .typed", run.session.instructions);
  find("#interlude .typed", HTMLElement).hidden = !withInstructions || !run.session.instructions;
  say("#interlude .notice", whatComes(run));
  dialog.showModal();
  dialog.scrollTop = 0; // Focusing the button would skip the start of long instructions.
  return new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}
