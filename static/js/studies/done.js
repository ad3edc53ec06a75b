// The end of a study. The code and the redirect come from the server, once it has every answer.

import { ApiError, messageOf, requestPatiently } from "../lib/api.js";
import { offerDeletion } from "../lib/deletion.js";
import { find, offerCopy, pageData } from "../lib/dom.js";
import { outbox } from "../lib/outbox.js";
import { goWithToken, tokenFor } from "../lib/sessions.js";

/**
 * @typedef {object} Completion
 * @property {string | null} completion_code
 * @property {string | null} redirect_url
 * @property {boolean} has_result
 * @property {number | null} percent_correct
 */

/**
 * @param {string} heading
 * @param {string} text
 */
function tell(heading, text) {
  find("h1", HTMLElement).textContent = heading;
  find("#state", HTMLElement).textContent = text;
}

/** @param {string} selector */
function reveal(selector) {
  return Object.assign(find(selector, HTMLElement), { hidden: false });
}

/** @param {Completion} completion */
function show({ completion_code, redirect_url, percent_correct }) {
  if (percent_correct !== null) {
    find(".figure", HTMLElement, reveal("#score")).textContent = `${Math.round(percent_correct)}% correct`;
  }
  if (completion_code) {
    const input = find("input", HTMLInputElement, reveal("#code"));
    input.value = completion_code;
    offerCopy(find("#code button", HTMLButtonElement), input);
  }
  // Recruitment sites refuse to be framed.
  if (redirect_url) Object.assign(reveal("#onward"), { href: redirect_url, target: self === top ? "" : "_blank" });
}

/** @param {string} id */
async function finish(id) {
  const token = tokenFor(id);
  if (!token) return tell("Not here", "This browser does not hold that session.");
  const waiting = () => tell("One moment", "Waiting for the server. Keep this page open: your answers are safe.");
  outbox.addEventListener("change", () => outbox.stalled && outbox.unconfirmed(id).size > 0 && waiting());
  await outbox.confirmed(id);
  try {
    /** @type {Completion} */
    const completion = await requestPatiently(`/api/v1/sessions/${id}/completion`, { token }, waiting);
    tell("Thank you", "All of your answers are saved.");
    show(completion);
    offerDeletion(find("#delete", HTMLButtonElement), { id, token });
    reveal("#delete");
    if (completion.has_result) reveal("#result").addEventListener("click", () => goWithToken(`/result/${id}`, token));
    const nothingToRead = !completion.has_result && !completion.completion_code && completion.percent_correct === null;
    if (completion.redirect_url && nothingToRead && self === top) location.assign(completion.redirect_url);
  } catch (error) {
    const unfinished = error instanceof ApiError && error.status === 409;
    tell(unfinished ? "Not finished yet" : "That did not work", messageOf(error));
    if (unfinished) reveal("#resume").addEventListener("click", () => goWithToken(`/rate/${id}`, token));
  }
}

const { id, preview } = pageData();
if (preview) {
  tell("Thank you", "Participants see this once all of their answers are saved.");
  show(preview);
} else finish(id);
