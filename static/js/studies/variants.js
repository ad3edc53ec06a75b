// The study form's translations: under each text, a field for every ticked language.

import { element, find } from "../lib/dom.js";
import { all, setValue, valueOf } from "./fields.js";

const TEXTS = `:is([name=title], [name=consent_text], [name=instructions], [name=debriefing]),
  [data-rows=scales] :is([data-key=attribute], [data-key$=_label]),
  [data-rows=questions] :is([data-key=text], [data-key=options], [data-key=rows])`;

/** Such as `["scales", 0, "low_label"]`. @param {HTMLInputElement} text */
function pathOf(text) {
  const [row, list] = [text.closest("[data-rows] > *"), text.closest("[data-rows]")];
  return row && list ? [`${list.getAttribute("data-rows")}`, [...list.children].indexOf(row), `${text.dataset.key}`] : [text.name];
}

/** @param {HTMLInputElement} text @param {HTMLInputElement} tick @param {unknown} value */
function addTranslation(text, tick, value) {
  const label = text.closest("label") ?? text;
  if (!label.parentElement?.matches(".variants")) {
    const both = element("div", { class: "variants stack tight" });
    label.replaceWith(both);
    both.append(label);
  }
  const field = /** @type {HTMLInputElement} */ (text.cloneNode());
  for (const name of ["name", "data-key", "required", "aria-invalid", "aria-describedby"]) field.removeAttribute(name);
  field.lang = `${tick.dataset.variant}`;
  setValue(field, value ?? "");
  const words = `${label.firstChild?.textContent?.trim()} (${tick.parentElement?.textContent?.trim()})`;
  label.parentElement?.append(element("label", { class: "field variant" }, words, field));
  return field;
}

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, any>} stored The study's `variants`.
 * @returns {() => Record<string, any>} Reads them from the form.
 */
export function offerVariants(form, stored) {
  const language = find("[name=language]", HTMLSelectElement, form);
  const ticks = all(form, "[data-variant]");
  /** @param {HTMLInputElement} text @param {string} [code] */
  const translationOf = (text, code) => all(text.closest(".variants") ?? text, `[lang="${code}"]`)[0];

  /** What was typed for a language waits out of sight while it is not ticked. @param {Record<string, any>} values */
  function update(values = {}) {
    if (!language.value && ticks.some((tick) => tick.checked && tick.dataset.variant !== "en")) language.value = "en";
    for (const tick of ticks) {
      const code = `${tick.dataset.variant}`;
      tick.disabled = code === language.value;
      tick.checked &&= !tick.disabled;
      for (const text of all(form, TEXTS)) {
        const value = pathOf(text).reduce((within, key) => within?.[key], values[code]);
        const field = translationOf(text, code) ?? (tick.checked && addTranslation(text, tick, value));
        if (!field) continue;
        field.disabled = text.disabled;
        field.parentElement?.toggleAttribute("hidden", !tick.checked);
      }
    }
  }

  /** @param {string} code */
  function read(code) {
    /** A frozen study keeps what can no longer be typed. @type {Record<string, any>} */
    const variant = language.disabled ? { ...stored[code] } : {};
    for (const text of all(form, TEXTS).filter((each) => each.matches(":enabled"))) {
      const [field, [name, row, key]] = [translationOf(text, code), pathOf(text)];
      field.dataset.path = ["variants", code, ...pathOf(text)].join(".");
      if (key) ((variant[name] ??= [])[Number(row)] ??= {})[key] = valueOf(field);
      else variant[name] = field.value.trim() ? field.value : undefined;
    }
    // Left empty, they are a template's; the server says so if they are not.
    if (!variant.scales?.flatMap(Object.values).some(Boolean)) delete variant.scales;
    return variant;
  }

  update(stored);
  // On the document, so that the form has added or fitted its row by then.
  document.addEventListener("change", () => update());
  document.addEventListener("click", ({ target }) => target instanceof HTMLButtonElement && update());
  return () => Object.fromEntries(ticks.flatMap(({ checked, dataset: { variant = "" } }) => (checked ? [[variant, read(variant)]] : [])));
}
