// The blind check: pairs along the person's own axis, until the server has seen enough. It gives no feedback.

import { ApiError } from "../lib/api.js";
import { element } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";
import { outbox } from "../lib/outbox.js";
import { unpack } from "../lib/packed.js";
import { goWithToken } from "../lib/sessions.js";
import { askPair, awaitPair } from "../runner/pair.js";
import { showInterlude } from "../runner/screens.js";

/** @typedef {import("../runner/run.js").Run} Run */

let introduced = false;

/** A study comes here unasked. @param {Run} run @param {AbortSignal} signal */
async function introduce({ session, position }, signal) {
  if (!session.study || introduced || position > 0) return;
  const text = _("You will see about seven pairs of walkers. Each time, pick the one that is closer to “{high_label}”.", session.scales[0]);
  const skipped = session.preview_end ? "A preview stores no ratings, so it has no axis and skips the pairs." : "";
  const next = element("p", { class: "notice" }, text);
  await showInterlude({ progress: "", heading: _("A few quick pairs"), instructions: skipped, next }, signal);
  introduced = true;
}

/**
 * The last choice is sent at once as well as through the outbox, as this reply brings the next pair with it.
 * @param {Run} run
 * @returns {Promise<any>} Null when the check is over, or there is no axis to check.
 */
async function nextPair(run) {
  const { id, part, preview_end } = run.part;
  if (preview_end) return null;
  const path = `/api/v1/sessions/${id}/check`;
  const last = outbox.unconfirmed(id).find((entry) => entry.part === part);
  if (!last) await outbox.confirmed(id);
  const body = last?.answer ? { ...last.answer, choice: last.answer.value } : undefined;
  try {
    return (await run.request(`${path}${last ? `/${last.trial}` : ""}?packed=true`, { method: last ? "PUT" : "POST", body })).pair;
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 409)) throw error;
    // A refused choice was overtaken by one from another device.
    return last ? outbox.confirmed(id).then(() => nextPair(run)) : null;
  }
}

/** @type {import("../runner/main.js").Task["ask"]} */
export async function ask(run, signal) {
  const { id, token, study, scales } = run.session;
  awaitPair(_("Pair {n} · {attribute}", { n: run.position + 1, ...scales[0] }), scales[0]);
  const pair = await nextPair(run);
  if (signal.aborted) return null;
  if (pair || run.session.preview_end) await introduce(run, signal);
  if (pair?.number === run.position) return askPair(run, [pair.left, pair.right].map(unpack), pair.view, signal);
  if (pair) await run.catchUp();
  else if (study) run.endPart();
  else return new Promise(() => goWithToken(`/result/${id}`, token));
  return null;
}

/** @type {NonNullable<import("../runner/main.js").Task["progress"]>} */
export function progress({ session }) {
  const advice = _("Go by your first impression. It takes about seven pairs, and never more than 14.");
  return { advice, canFinish: !session.study, finishLabel: _("Stop and show my axis") };
}
