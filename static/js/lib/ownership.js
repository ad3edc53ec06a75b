// Whose sessions this browser holds: asking who is here, and deleting or forgetting them. See `ownership.html`.

import { ApiError, messageOf, request, siteUrl } from "./api.js";
import { element, find, offerCopy, say } from "./dom.js";
import { _, _nodes } from "./i18n.js";
import { forget, goWithToken, holds, markOwner, ownerIsHere, privateLink, rememberedSessions, tokenFor } from "./sessions.js";

/** @typedef {import("./sessions.js").Remembered} Remembered */

/** @param {Remembered} session */
const titleOf = ({ title }) => title || _("A session");

/** @param {Remembered} session */
function tickBox(session) {
  const box = element("input", { type: "checkbox", checked: "", value: session.id });
  return element("label", { class: "check" }, box, element("bdi", {}, titleOf(session)));
}

/** @param {Remembered} session */
async function erase({ id, token }) {
  await request(`/api/v1/sessions/${id}`, { method: "DELETE", token }).catch((error) => {
    if (!(error instanceof ApiError && error.final && error.status === 404)) throw error;
  });
  forget(id);
}

/**
 * Offers all that this browser holds. From a study it offers only that session, as participants share computers.
 * @param {HTMLButtonElement} button
 * @param {string} [id] The session of this page.
 */
export function offerDeletion(button, id) {
  const dialog = find("#deletion", HTMLDialogElement);
  const list = find("fieldset", HTMLElement, dialog);
  const ofStudy = () => rememberedSessions().filter((session) => session.id === id && session.study);
  if (ofStudy().length) button.textContent = _("Delete my answers");
  button.addEventListener("click", () => {
    const offered = ofStudy().length ? ofStudy() : rememberedSessions();
    list.replaceChildren(...offered.map(tickBox));
    find("#kept", HTMLElement).hidden = !offered.some(({ keepsIdentifier }) => keepsIdentifier);
    say("#deletion .notice", "");
    dialog.showModal();
  });
  find(".danger", HTMLButtonElement, dialog).addEventListener("click", async () => {
    const chosen = rememberedSessions().filter((session) => list.querySelector(`[value="${session.id}"]:checked`));
    if (chosen.length === 0) return say("#deletion .notice", _("Tick what is to be deleted."));
    try {
      await Promise.all(chosen.map(erase));
      location.replace(siteUrl("/?deleted"));
    } catch (error) {
      say("#deletion .notice", messageOf(error));
    }
  });
}

/** "Start as someone else" makes the browser forget every session, after offering their links. @param {() => void} then */
function offerForgetting(then) {
  const dialog = find("#forgetting", HTMLDialogElement);
  const links = find("textarea", HTMLTextAreaElement, dialog);
  offerCopy(find("#copy-links", HTMLButtonElement), links);
  find("#someone-else", HTMLButtonElement).addEventListener("click", () => {
    links.value = rememberedSessions().map((session) => `${titleOf(session)}\n${privateLink(session.id, session.token)}`).join("\n\n");
    dialog.showModal();
  });
  find(".danger", HTMLButtonElement, dialog).addEventListener("click", () => {
    for (const { id } of rememberedSessions()) forget(id);
    dialog.close();
    then();
  });
}

/**
 * A session's token, once the person at this tab has said that it is theirs. Null if this browser has none.
 * @param {string} id
 * @param {() => void} [onSomeoneElse] Runs in place of an answer.
 */
export async function claim(id, onSomeoneElse = () => location.reload()) {
  if (tokenFor(id) && !ownerIsHere(id)) {
    const question = find("#who", HTMLElement);
    question.hidden = false;
    offerForgetting(onSomeoneElse);
    await new Promise((resolve) => find("#continue", HTMLButtonElement).addEventListener("click", resolve));
    question.hidden = true;
    markOwner(id);
  }
  return tokenFor(id);
}

/** Another tab may forget or delete the session, and this one must then stop acting as its owner. @param {string} id */
export function reloadWhenForgotten(id) {
  addEventListener("storage", () => holds(id) || location.reload());
}

/**
 * On a page that starts a session: shows the question in place of the form, if this browser holds any of these.
 * @param {Remembered[]} sessions
 * @param {HTMLFormElement} form
 */
export function askWhoIsHere(sessions, form) {
  if (sessions.length === 0) return;
  const question = find("#returning", HTMLElement);
  [question.hidden, form.hidden] = [false, true];

  const buttons = sessions.map((session, position) => {
    const title = element("span", {}, ..._nodes("Continue with “{title}”", { title: element("bdi", {}, titleOf(session)) }));
    const button = element("button", { type: "button", class: position === 0 ? "primary" : "" }, title);
    button.addEventListener("click", () => {
      markOwner(session.id);
      goWithToken(`/rate/${session.id}`, session.token);
    });
    return button;
  });
  find("#remembered", HTMLElement).replaceChildren(...buttons);

  const showForm = () => {
    [question.hidden, form.hidden] = [true, false];
    const first = form.querySelector("button, select, input:not([type=hidden])");
    if (first instanceof HTMLElement) first.focus();
  };
  question.querySelector("#another")?.addEventListener("click", showForm);
  offerForgetting(showForm);
  addEventListener("storage", () => sessions.every(({ id }) => holds(id)) || question.hidden || location.reload());
}
