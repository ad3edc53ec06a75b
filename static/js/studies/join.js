// The consent page of a study.

import { find, pageData, say } from "../lib/dom.js";
import "../lib/outbox.js"; // Sends what a closed tab left behind.
import { askWhoIsHere } from "../lib/ownership.js";
import { enrolmentKey, rememberedSessions } from "../lib/sessions.js";
import { startOnSubmit } from "../lib/start.js";
import { browserStore } from "../lib/storage.js";
import { windowProblem } from "../lib/window-size.js";

const { leastWindow, ...joining } = pageData();
const form = find("#start", HTMLFormElement);

// A link with an identifier continues only that person's session; one without offers any of this study.
const key = enrolmentKey(joining.study, joining.participant);
const theirs = rememberedSessions().filter(({ study }) => (joining.participant ? study === key : study?.startsWith(key)));
askWhoIsHere(theirs, form);
// Under the same identifier, starting again would only give a session that does not count.
find("#someone-else", HTMLButtonElement).hidden = Boolean(joining.participant);

/** If the reply to a join is lost, the same token gets that session again, not one flagged as repeated. */
function tokenForRetries() {
  const random = () => [...crypto.getRandomValues(new Uint8Array(24))].map((byte) => byte.toString(16).padStart(2, "0"));
  const token = browserStore.get(`joining.${key}`) ?? random().join("");
  browserStore.set(`joining.${key}`, token);
  return token;
}

/** Nobody is asked to agree who could not take part. */
function checkWindow() {
  const problem = windowProblem(leastWindow);
  say("#too-small", problem);
  find("[type=submit]", HTMLElement, form).hidden = Boolean(problem);
}

if (form.querySelector("[type=submit]")) {
  checkWindow();
  addEventListener("resize", checkWindow);
  startOnSubmit(form, () => (joining.participant ? { ...joining, token: tokenForRetries() } : joining));
}
