// Beside every task: how far a person is, whether that is saved, and Undo and Finish.

import { find, say } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";
import { outbox } from "../lib/outbox.js";
import { goWithToken } from "../lib/sessions.js";
import { onKey, onPress } from "./buttons.js";
import { offerFinish } from "./finish.js";

/** @typedef {{value: number, max: number, advice: string, canUndo: boolean, canFinish: boolean, finishLabel: string}} Progress */

// After this long, a page that changed by itself would no longer seem to answer the press.
const FINISH_WITHIN_MS = 2000;

const undo = find("#undo", HTMLButtonElement);
const finish = find("#finish", HTMLButtonElement);

/**
 * @param {import("./run.js").Run} run
 * @param {Partial<Progress>} [progress] Where the task's differs from a count of the answers.
 */
export function showProgress(run, { value = run.answers.size, max = run.length, advice = "", canUndo, canFinish, finishLabel } = {}) {
  find("#progress", HTMLElement).hidden = find("#count", HTMLElement).hidden = max === Infinity;
  if (max < Infinity) Object.assign(find("#progress", HTMLProgressElement), { max, value });
  say("#count", run.session.study ? _("{value} of {max} answered", { value, max }) : _("{value} of {max} rated", { value, max }));
  say("#encouragement", advice);
  undo.hidden = canUndo === undefined;
  undo.disabled = !canUndo;
  finish.disabled = !canFinish;
  finish.classList.toggle("primary", !finishLabel);
  say("#finish", finishLabel ?? _("Finish"));
}

/** @param {import("./run.js").Run} run */
export function offerActions(run) {
  const { id, token, study } = run.session;
  /** When Finish was pressed, unless the person has gone on since. */
  let finishedAt = 0;

  function showSaving() {
    const n = outbox.unconfirmed(id).length;
    const offline = n ? outbox.stalled : run.waiting;
    say("#saving", n ? _("Saving {n}…", { n }) : _("All saved"));
    let trouble = run.note;
    if (finishedAt && !n) {
      const inTime = Date.now() - finishedAt < FINISH_WITHIN_MS;
      if (inTime) goWithToken(`/result/${id}`, token);
      trouble = inTime ? _("Opening your axis…") : _("Your ratings have arrived. Press Finish to see your axis.");
    } else if (finishedAt) {
      trouble = offline ? _("Your axis has to wait for the server. Your ratings are safe in this browser.") : _("Sending your last ratings…");
    } else if (offline) {
      trouble = n ? _("No connection. Your answers are safe in this browser and will be sent.") : _("Waiting for the server. Your answers are safe.");
    }
    say("#trouble", trouble);
  }

  /** @param {number} time */
  const setFinished = (time) => {
    finishedAt = time;
    showSaving();
  };
  finish.hidden = study !== null; // A study has a set length, and ends by itself.
  offerFinish(run, () => setFinished(Date.now()));
  run.addEventListener("move", () => setFinished(0));
  for (const source of [run, outbox]) source.addEventListener("change", showSaving);
  onPress(undo, () => run.undo());
  onKey(({ key }) => (key === "Backspace" ? undo : undefined));
  showSaving();
}
