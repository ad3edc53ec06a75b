// Where trials come from and answers go: a participant's session, or a preview that stores nothing.

import { requestPatiently, siteUrl } from "../lib/api.js";
import { offerDeletion } from "../lib/deletion.js";
import { find } from "../lib/dom.js";
import { outbox } from "../lib/outbox.js";
import { goWithToken } from "../lib/sessions.js";
import { tell } from "./screens.js";

const WAITING = "Waiting for the server. Your answers are safe.";

/**
 * @typedef {object} Source
 * @property {() => Promise<any>} setup
 * @property {() => Promise<import("./types.js").Showing[]>} nextTrials
 * @property {(calibration: unknown) => Promise<void>} calibrate
 * @property {(trial: number, answer: import("../lib/outbox.js").Answer) => void} answer
 * @property {() => void} finish
 */

/** @param {boolean} waiting */
function noteWaiting(waiting) {
  find("#saving", HTMLElement).textContent = waiting ? WAITING : "";
  if (waiting && !find("#message", HTMLElement).hidden) tell(WAITING);
}

/**
 * @param {string} path
 * @param {import("../lib/api.js").Options} [options]
 */
async function ask(path, options) {
  const reply = await requestPatiently(path, options, () => noteWaiting(true));
  noteWaiting(false);
  return reply;
}

/**
 * @param {{id: string, token: string}} session
 * @returns {Source}
 */
export function fromSession(session) {
  const { id, token } = session;
  const lab = `/api/v1/sessions/${id}/lab`;
  const requireAccepted = () => {
    if (outbox.refusal?.id === id) throw new Error(`${outbox.refusal.message} Reload the page to go on.`);
  };
  offerDeletion(find("#delete", HTMLButtonElement), session);
  outbox.addEventListener("change", () => noteWaiting(outbox.stalled));
  return {
    setup: () => ask(lab, { token }),
    async nextTrials() {
      // They depend on the answers so far, so the server must have those first.
      await outbox.confirmed(id);
      requireAccepted();
      return ask(`${lab}/trials`, { token });
    },
    calibrate: (body) => ask(`${lab}/calibration`, { token, method: "PUT", body }),
    answer(trial, answer) {
      outbox.post(session, trial, answer);
      requireAccepted();
    },
    finish: () => goWithToken(`/done/${id}`, token),
  };
}

/**
 * @param {{setup: unknown, trials: string, end: string}} preview
 * @returns {Source}
 */
export function fromPreview({ setup, trials, end }) {
  let values = "";
  find("#delete", HTMLButtonElement).hidden = true;
  return {
    setup: async () => setup,
    nextTrials: () => ask(`${trials}&values=${values}`),
    calibrate: async () => {},
    answer: (_, { value }) => void (values += value),
    finish: () => location.assign(siteUrl(end)),
  };
}
