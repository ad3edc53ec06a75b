// A form that starts a session.

import { ApiError, messageOf, request } from "./api.js";
import { find } from "./dom.js";
import { _ } from "./i18n.js";
import { goWithToken, remember, rememberComparison } from "./sessions.js";

async function measureRefreshHz() {
  /** @type {number[]} */
  const times = [];
  await new Promise((resolve) => {
    /** @param {number} time */
    const tick = (time) => (times.push(time) < 13 ? requestAnimationFrame(tick) : resolve(null));
    requestAnimationFrame(tick);
    setTimeout(resolve, 600); // A hidden tab draws no frames.
  });
  const gaps = times.slice(1).map((time, before) => time - times[before]);
  const median = gaps.sort((a, b) => a - b)[gaps.length >> 1];
  return median > 0.5 ? Math.round(1000 / median) || undefined : undefined;
}

/** A refusal names fields as the API does. @param {unknown} error @param {unknown} field */
function inPlainWords(error, field) {
  const message = messageOf(error);
  if (!field && message.includes("low_label")) return _("The two ends must differ.");
  if (!(field instanceof HTMLInputElement && field.labels?.length)) return message;
  return message.replace(field.name, `“${field.labels[0].innerText.trim()}”`);
}

/** Only the browser knows each language's order, such as Chinese by sound. @param {HTMLFormElement} form @param {string} language */
function sortCountries(form, language) {
  const countries = form.elements.namedItem("country");
  if (language === "en" || !(countries instanceof HTMLSelectElement)) return;
  const { compare } = new Intl.Collator(language);
  countries.append(...[...countries.options].slice(1).sort((a, b) => compare(a.text, b.text)));
}

/** A browser cannot point at a mistake in a folded field. @param {unknown} field */
const unfold = (field) => field instanceof Element && field.closest("details")?.toggleAttribute("open", true);

/**
 * On submit, starts a session from the form's fields and goes to its first trial.
 * @param {HTMLFormElement} form It has a `#problem` element, and a submit button that is disabled until now.
 * @param {() => Record<string, unknown>} [extra] More fields of the request.
 */
export function startOnSubmit(form, extra = () => ({})) {
  const [refreshHz, language] = [measureRefreshHz(), document.documentElement.lang];
  sortCountries(form, language);
  const submit = find("[type=submit]", HTMLButtonElement, form);
  submit.disabled = false;
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  form.addEventListener("invalid", ({ target }) => unfold(target), { capture: true });

  form.addEventListener("submit", async () => {
    submit.disabled = true;
    const { consent, age, sex, country, ...scale } = Object.fromEntries(new FormData(form));
    const person = consent && { age: Number(age) || null, sex: sex || null, country: country || null };
    try {
      const device = { refresh_hz: await refreshHz, pixel_ratio: devicePixelRatio, viewport_width: innerWidth, viewport_height: innerHeight };
      const body = { ...scale, ...person, consent: Boolean(consent), language, device, ...extra() };
      const session = await request("/api/v1/sessions", { method: "POST", body });
      remember(session);
      rememberComparison(session.id, scale);
      goWithToken(`/rate/${session.id}`, session.token);
    } catch (error) {
      const field = error instanceof ApiError && form.elements.namedItem(error.field ?? "");
      unfold(field);
      find("#problem", HTMLElement, form).textContent = inPlainWords(error, field);
      submit.disabled = false;
      if (field instanceof HTMLElement) field.focus();
    }
  });
}
