// The one runner. It asks the trials of a session's parts in turn, through the module of each part's task.

import { messageOf, siteUrl } from "../lib/api.js";
import { find, offerCopy, pageData, say } from "../lib/dom.js";
import { _, longDate } from "../lib/i18n.js";
import { outbox } from "../lib/outbox.js";
import { claim, offerDeletion } from "../lib/ownership.js";
import { goWithToken, privateLink, remember } from "../lib/sessions.js";
import { windowProblem } from "../lib/window-size.js";
import { Run } from "./run.js";
import { showScreen } from "./screens.js";
import { offerActions, showProgress } from "./status.js";

/**
 * What a module in `tasks/` exports.
 * @typedef {object} Task
 * @property {(run: Run, signal: AbortSignal) => Promise<import("../lib/outbox.js").Answer | null>} ask Shows the
 *   trial at `run.position`; null asks it again. The signal ends the trial: when it is answered, or left for another.
 * @property {(run: Run) => Partial<import("./status.js").Progress>} [progress]
 */

/** @type {Record<string, Task>} */
const tasks = {};

/** @param {string} message */
function stop(message) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  find("#rating", HTMLElement).hidden = true;
  find("#message", HTMLElement).hidden = find("#message a", HTMLElement).hidden = false;
  say("#message .lead", message);
}

/** @param {import("./run.js").Session} session */
function offerLater(session) {
  const link = find("#private-link", HTMLInputElement);
  link.value = privateLink(session.id, session.token);
  offerCopy(find("#copy-link", HTMLButtonElement), link);
  if (session.expires_at) {
    say("#expiry", _("This session will be deleted on {day}.", { day: longDate(session.expires_at) }));
  }
  for (const button of document.querySelectorAll("[data-later]")) {
    button.addEventListener("click", () => find("#later-dialog", HTMLDialogElement).showModal());
  }
  offerDeletion(find("#delete", HTMLButtonElement), session.id);
}

/** A study goes on to its last page. A visit waits for Finish or Undo. @type {Task["ask"]} */
async function end(run, signal) {
  const { id, token, study, preview_end } = run.session;
  // The tab that the person is using should be the one that takes them back to their platform.
  const done = run.following ? `/done/${id}?stay` : `/done/${id}`;
  showScreen("end");
  if (!study) find("#finish", HTMLElement).focus();
  else if (preview_end) location.assign(siteUrl(preview_end));
  else await outbox.confirmed(id).then(() => signal.aborted || goWithToken(done, token, "replace"));
  return new Promise(() => {});
}

/** The window may have shrunk since consent, or be on another device. @type {Task["ask"]} */
async function awaitLargerWindow(run, signal) {
  showScreen("small");
  say("#too-small", windowProblem(run.session));
  return new Promise((resolve) => addEventListener("resize", () => resolve(null), { signal }));
}

/** @param {Run} run */
async function askAll(run) {
  offerActions(run);
  while (!run.stopped) {
    const trial = new AbortController();
    const { signal } = trial;
    const left = new Promise((resolve) => signal.addEventListener("abort", () => resolve(null)));
    run.addEventListener("move", () => trial.abort(), { signal });
    const name = run.part.task;
    const task = (tasks[name] ??= await import(`../tasks/${name}.js`));
    if (signal.aborted) continue;
    find("#message", HTMLElement).hidden = true;
    find("#rating", HTMLElement).hidden = false;
    showProgress(run, task.progress?.(run));
    const ask = windowProblem(run.session) ? awaitLargerWindow : task.ask;
    const answer = await Promise.race([left, (run.done ? end : ask)(run, signal)]);
    if (answer && !signal.aborted) run.answer(answer);
    trial.abort();
  }
}

/** @param {{id: string, preview?: import("./run.js").Session}} page */
async function open({ id, preview }) {
  const token = preview ? "" : await claim(id, () => location.replace(siteUrl("/")));
  if (token === null) return _("This browser does not hold that session. Open its private link to continue here.");
  const run = new Run(preview ?? { id, token });
  if (!preview) {
    const waiting = () => run.waiting && say("#message .lead", _("Waiting for the server. Your answers are safe."));
    run.addEventListener("change", waiting, { once: true });
    await run.catchUp();
    if (run.stopped) return run.stopped;
    remember(run.session);
    offerLater(run.session);
  }
  find("#rating", HTMLElement).dataset.direction = run.session.direction ?? "";
  // A study should not invite people to wander off.
  find(".site-header nav", HTMLElement).hidden = run.session.study !== null;
  // A task may have failed because the session is gone, which is the better thing to say.
  const failure = await askAll(run).catch((error) => run.catchUp().then(() => messageOf(error)));
  return run.stopped || failure || "";
}

open(pageData()).then(stop);

// A page restored by the Back button, or given a private link in its address bar, is out of date.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("hashchange", () => location.hash.includes("token=") && location.reload());
