// On a shared computer: continue, or start as someone else?

import { element, find } from "./dom.js";
import { forget, goWithToken, remember } from "./sessions.js";

const MAX_LISTED = 5;

/**
 * Shows the question in place of the form, if this browser holds any of these sessions.
 * @param {import("./sessions.js").Remembered[]} sessions
 * @param {HTMLFormElement} form
 */
export function askWhoIsHere(sessions, form) {
  if (sessions.length === 0) return;
  const question = find("#returning", HTMLElement);
  [question.hidden, form.hidden] = [false, true];

  const buttons = sessions.slice(0, MAX_LISTED).map((session, position) => {
    const title = element("span", {}, "Continue with “", element("bdi", {}, session.title), "”");
    const button = element("button", { type: "button", class: position === 0 ? "primary" : "" }, title);
    button.addEventListener("click", () => {
      remember(session);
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
  find("#someone-else", HTMLButtonElement).addEventListener("click", () => {
    for (const { id } of sessions) forget(id);
    showForm();
  });
}
