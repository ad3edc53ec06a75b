// A form that starts a session.

import { ApiError, messageOf, request } from "./api.js";
import { find } from "./dom.js";
import { describeDevice, goWithToken, remember } from "./sessions.js";
import { browserStore } from "./storage.js";

/** @type {Record<string, string>} */
const FIELD_NAMES = { attribute: "The trait", low_label: "One end", high_label: "The other end" };

/** @param {unknown} error */
function inPlainWords(error) {
  return messageOf(error)
    .replace("low_label and high_label", "The two ends")
    .replace(/^\w+/, (name) => FIELD_NAMES[name] ?? name);
}

/**
 * Tells apart the people who use one browser for one study.
 * @param {string} code
 * @param {string | null} participant
 */
export const enrolmentKey = (code, participant) => `${code}/${participant?.toLowerCase() ?? ""}`;

/** @param {import("../rate/run.js").Session} session */
export function rememberSession({ id, token, scales, study }) {
  const title = study?.title ?? scales[0].attribute;
  const key = study && enrolmentKey(study.code, study.participant);
  remember({ id, token, title, study: key });
  if (key) browserStore.set(`joining.${key}`, undefined);
}

/** @param {import("../rate/run.js").Session} session */
export const pageOf = ({ id, task }) => (task === "form" ? `/lab/run/${id}` : `/rate/${id}`);

/**
 * On submit, starts a session from the form's fields and goes to its first trial.
 * @param {HTMLFormElement} form It has a `#problem` element and a submit button.
 * @param {() => Record<string, unknown>} [extra] More fields of the request.
 */
export function startOnSubmit(form, extra = () => ({})) {
  const device = describeDevice();
  const submit = find("[type=submit]", HTMLButtonElement, form);
  addEventListener("pageshow", () => (submit.disabled = false));

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    submit.disabled = true;
    const { consent, age, sex, country, ...scale } = Object.fromEntries(new FormData(form));
    const person = consent && { age: Number(age) || null, sex: sex || null, country: country || null };
    try {
      const body = { ...scale, ...person, consent: Boolean(consent), device: await device, ...extra() };
      const session = await request("/api/v1/sessions", { method: "POST", body });
      rememberSession(session);
      goWithToken(pageOf(session), session.token);
    } catch (error) {
      find("#problem", HTMLElement, form).textContent = inPlainWords(error);
      const field = error instanceof ApiError && form.elements.namedItem(error.field ?? "");
      if (field instanceof HTMLElement) field.focus();
      submit.disabled = false;
    }
  });
}
