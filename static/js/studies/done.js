// The end of a study. The code and the redirect come from the server, once it has every answer.

import { ApiError, messageOf, request, requestPatiently } from "../lib/api.js";
import { find, fromServer, offerCopy, pageData, say } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";
import { outbox } from "../lib/outbox.js";
import { claim, offerDeletion, reloadWhenForgotten } from "../lib/ownership.js";
import { goWithToken } from "../lib/sessions.js";

// Long enough to stop it, and too short to close the page without the credit.
const LEAVE_AFTER_MS = 3500;

/**
 * @typedef {object} Completion
 * @property {string | null} completion_code
 * @property {string | null} redirect_url
 * @property {boolean} redirected
 * @property {string} debriefing_html
 * @property {boolean} has_result
 * @property {number | null} percent_correct
 */

/**
 * @param {string} heading
 * @param {string} text
 */
function tell(heading, text) {
  say("#heading", heading);
  say("#state", text);
}

/** @param {string} selector */
function reveal(selector) {
  return Object.assign(find(selector, HTMLElement), { hidden: false });
}

/** @param {Completion} completion */
function show({ completion_code, redirect_url, percent_correct, debriefing_html }) {
  if (debriefing_html) reveal("#debriefing").append(...fromServer(debriefing_html));
  if (percent_correct !== null) {
    find(".figure", HTMLElement, reveal("#score")).textContent = _("{percent}% correct", { percent: Math.round(percent_correct) });
  }
  if (completion_code) {
    const input = find("input", HTMLInputElement, reveal("#code"));
    input.value = completion_code;
    offerCopy(find("#code button", HTMLButtonElement), input);
  }
  // Recruitment sites refuse to be framed.
  if (redirect_url) Object.assign(reveal("#onward"), { href: redirect_url, target: self === top ? "" : "_blank" });
}

/** Unless the page is framed, or the person does something first. @param {() => unknown} leave */
function leaveSoon(leave) {
  if (self !== top) return;
  const notice = reveal("#leaving");
  const timer = setTimeout(async () => {
    await leave();
    notice.hidden = true;
  }, LEAVE_AFTER_MS);
  const stay = () => {
    clearTimeout(timer);
    notice.hidden = true;
  };
  for (const control of document.querySelectorAll("main a, #stay, #delete")) control.addEventListener("click", stay);
}

/**
 * Platforms count each call of their address, so only a press calls it a second time.
 * @param {{id: string, token: string}} session
 * @param {boolean} redirected
 * @param {boolean} automatic
 */
function sendOnward({ id, token }, redirected, automatic) {
  const onward = find("#onward", HTMLAnchorElement);
  const noteLeaving = () => request(`/api/v1/sessions/${id}/redirect`, { method: "POST", token, keepalive: true }).catch(() => null);
  onward.addEventListener("click", noteLeaving);
  const sayDone = () => {
    onward.classList.remove("primary");
    onward.textContent = _("Confirm again, if you got no credit");
  };
  if (redirected) sayDone();
  else if (automatic && !new URLSearchParams(location.search).has("stay")) {
    leaveSoon(async () => {
      const reply = await noteLeaving();
      if (reply?.first) location.assign(onward.href);
      else if (reply) sayDone();
    });
  }
}

/** @param {string} id */
async function finish(id) {
  const token = await claim(id);
  if (!token) return tell(_("Not here"), _("This browser does not hold that session."));
  reloadWhenForgotten(id);
  const waiting = () => tell(_("One moment"), _("Waiting for the server. Keep this page open: your answers are safe."));
  outbox.addEventListener("change", () => outbox.stalled && outbox.unconfirmed(id).length > 0 && waiting());
  await outbox.confirmed(id);
  offerDeletion(find("#delete", HTMLButtonElement), id);
  try {
    /** @type {Completion} */
    const completion = await requestPatiently(`/api/v1/sessions/${id}/completion`, { token }, waiting);
    tell(_("Thank you"), _("All of your answers are saved."));
    show(completion);
    if (completion.has_result) reveal("#result").addEventListener("click", () => goWithToken(`/result/${id}`, token));
    const nothingToRead = !completion.has_result && !completion.completion_code && !completion.debriefing_html && completion.percent_correct === null;
    if (completion.redirect_url) sendOnward({ id, token }, completion.redirected, nothingToRead);
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 409)) return tell(_("That did not work"), messageOf(error));
    tell(_("Not finished yet"), error.message);
    reveal("#resume").addEventListener("click", () => goWithToken(`/rate/${id}`, token));
  }
  reveal("#delete");
}

addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const { id, preview, declined } = pageData();
if (declined) {
  show(declined);
  if (declined.redirect_url && !declined.completion_code && !preview) leaveSoon(() => location.replace(declined.redirect_url));
} else if (preview) {
  tell(_("Thank you"), "Participants see this once all of their answers are saved.");
  show(preview);
} else finish(id);
