// A participant's session. The server decides every trial; this page shows them and posts the answers.

import { messageOf, requestPatiently } from "../lib/api.js";
import { offerDeletion } from "../lib/deletion.js";
import { find, pageData } from "../lib/dom.js";
import { outbox } from "../lib/outbox.js";
import { goWithToken, tokenFor } from "../lib/sessions.js";
import { calibrate, pixelsPerDeg } from "./calibration.js";
import { pause, tell } from "./screens.js";
import { TrialScreen } from "./trial.js";

const FIGURE_DEG = 14;
const WAITING = "Waiting for the server. Your answers are safe.";

/** @typedef {{id: string, token: string}} Session */

/** @param {boolean} waiting */
function noteWaiting(waiting) {
  find("#saving", HTMLElement).textContent = waiting ? WAITING : "";
  if (waiting && !find("#message", HTMLElement).hidden) tell(WAITING);
}

/**
 * @param {Session} session
 * @param {string} path
 * @param {import("../lib/api.js").Options} [options]
 */
async function ask({ id, token }, path, options) {
  const url = `/api/v1/sessions/${id}/lab${path}`;
  const reply = await requestPatiently(url, { token, ...options }, () => noteWaiting(true));
  noteWaiting(false);
  return reply;
}

/**
 * The next trials depend on the answers so far, so the server must have those first.
 * @param {Session} session
 * @returns {Promise<import("./types.js").Showing[]>}
 */
async function nextTrials(session) {
  await outbox.confirmed(session.id);
  requireAccepted(session);
  return ask(session, "/trials");
}

/** @param {Session} session */
function requireAccepted({ id }) {
  if (outbox.refusal?.id === id) throw new Error(`${outbox.refusal.message} Reload the page to go on.`);
}

/** @param {Session} session */
async function run(session) {
  const { experiment, instructions, n_trials, scene } = await ask(session, "");
  let trials = await nextTrials(session);
  if (trials.length === 0) return;
  find("#instructions", HTMLElement).append(instructions);
  find("#instructions", HTMLElement).hidden = !instructions;
  for (const part of document.querySelectorAll("[data-when]")) {
    part.toggleAttribute("hidden", ![experiment, scene.stimulus].includes(part.getAttribute("data-when")));
  }
  offerDeletion(find("#delete", HTMLButtonElement), session);

  const calibration = await calibrate(experiment === "images" ? FIGURE_DEG : scene.display.surround_deg);
  const screen = new TrialScreen(scene, pixelsPerDeg(calibration));
  tell("Saving…");
  await ask(session, "/calibration", { method: "PUT", body: calibration });

  const first = trials[0].number;
  await pause(first ? "Welcome back" : "Which way does it move?", first, n_trials);
  for (; trials.length > 0; trials = await nextTrials(session)) {
    for (const trial of trials) {
      if (trial.starts_block && trial.number > first) await pause("Time for a break", trial.number, n_trials);
      let answer;
      while (!(answer = await screen.run(trial))) await pause("Paused", trial.number, n_trials);
      outbox.post(session, trial.number, answer);
      requireAccepted(session);
    }
  }
}

const id = pageData();
const token = tokenFor(id);
outbox.addEventListener("change", () => noteWaiting(outbox.stalled));
if (token) {
  run({ id, token }).then(
    () => goWithToken(`/done/${id}`, token),
    (error) => tell(messageOf(error)),
  );
} else tell("This browser does not hold that session. Open the study's link to take part.");

// A page restored by the Back button is out of date.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
