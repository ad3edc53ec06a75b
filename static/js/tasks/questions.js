// A page of questions. Its answer has a value for each of their columns.

import { element, find } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";
import { ResponseClock } from "../lib/response-clock.js";
import { tabStore } from "../lib/storage.js";
import { screenNamed, showScreen } from "../runner/screens.js";

/**
 * @typedef {{text: string, kind: string, required: boolean, options: string[], rows: string[], columns: string[],
 *   min: number | null, max: number | null}} Question
 */

const form = find("form", HTMLFormElement, screenNamed("questions"));
const clock = new ResponseClock();

/** @param {string} type @param {string} name @param {string} label @param {number} place */
const option = (type, name, label, place) =>
  element("label", { class: "check" }, element("input", { type, name, value: `${place + 1}` }), element("bdi", {}, label));

/** @param {Question} question @param {number} maxText */
function controls({ kind, options, rows, columns, min, max }, maxText) {
  const [name] = columns;
  const radios = (/** @type {string} */ column) => options.map((label, place) => option("radio", column, label, place));
  if (kind === "one") return radios(name);
  if (kind === "several") return options.map((label, place) => option("checkbox", columns[place], label, place));
  if (kind === "grid") {
    const steps = (/** @type {number} */ row) => element("div", { class: "likert" }, ...radios(columns[row]));
    return rows.map((text, row) => element("fieldset", {}, element("legend", { dir: "auto" }, text), steps(row)));
  }
  const named = { name, "aria-labelledby": `${name}-text` };
  if (kind === "text") return [element("textarea", { ...named, rows: "3", dir: "auto", maxlength: `${maxText}` })];
  return [element("input", { ...named, type: "number", step: "any", min: `${min ?? -1e15}`, max: `${max ?? 1e15}` })];
}

/** @param {ParentNode} within */
const inputsOf = (within) => /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll("[name]")]);

/** Null is no answer. @param {HTMLInputElement} input */
function valueOf({ type, name, checked, value }) {
  if (type === "checkbox") return checked;
  if (type === "radio") return Number(new FormData(form).get(name)) || null;
  if (type === "number") return value ? Number(value) : null;
  // Pasted text may hold characters that cannot be stored.
  return value.replace(/[^\P{Cc}\n]|[\p{Cs}\ufffe\uffff]/gu, " ").trim() || null;
}

/** @param {Question} question @param {number} maxText */
function card(question, maxText) {
  const { text, kind, required, columns } = question;
  const hints = [kind === "several" ? _("Tick all that apply.") : "", required ? "" : _("You may leave this out.")];
  const legend = element("legend", { id: `${columns[0]}-text`, dir: "auto" }, text);
  const made = element("fieldset", { class: "card stack" }, legend, ...controls(question, maxText));
  if (hints.some(Boolean)) legend.after(element("p", { class: "hint" }, hints.join(" ")));
  const inputs = inputsOf(made);
  const demand = () => {
    for (const input of inputs) {
      const missing = kind === "several" ? !inputs.some(valueOf) : valueOf(input) === null;
      input.setCustomValidity(missing ? _("Please answer this question.") : "");
    }
  };
  if (required) {
    inputs[0].setCustomValidity(_("Please answer this question."));
    made.addEventListener("input", demand);
  } else if (inputs[0].type === "radio") {
    const clear = element("button", { type: "button", class: "quiet chip" }, _("Clear the answer"));
    clear.addEventListener("click", () => {
      for (const input of inputs) input.checked = false;
      made.dispatchEvent(new Event("change", { bubbles: true }));
    });
    made.append(element("p", {}, clear));
  }
  return made;
}

/** A half-filled page outlives a reload of its tab. @param {string} key @param {string} place @param {AbortSignal} signal */
function keepDraft(key, place, signal) {
  const draft = new URLSearchParams(tabStore.get(key)?.[place]);
  for (const input of inputsOf(form).filter(({ name }) => draft.has(name))) {
    if (["radio", "checkbox"].includes(input.type)) input.checked = draft.get(input.name) === input.value;
    else input.value = draft.get(input.name) ?? "";
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const keep = () => tabStore.set(key, { [place]: [...new FormData(form)] });
  form.addEventListener("change", keep, { signal });
  // Where the history stands in for storage, a browser would refuse a write for every key.
  if (tabStore.shared) form.addEventListener("input", keep, { signal });
  form.addEventListener("submit", () => tabStore.set(key, undefined), { signal });
}

/** @type {import("../runner/main.js").Task["ask"]} */
export async function ask({ part, position, place }, signal) {
  const { pages, max_text } = /** @type {{pages: Question[][], max_text: number}} */ (/** @type {unknown} */ (part));
  find("#questions", HTMLElement).replaceChildren(...pages[position].map((question) => card(question, max_text)));
  if (!part.preview_end) keepDraft(`draft.${part.id}`, place, signal);
  showScreen("questions");
  find("h1", HTMLElement, form).focus();
  scrollTo(0, 0);
  // A double click must not pass over a page that requires nothing.
  form.addEventListener("click", (event) => event.detail > 1 && event.target instanceof HTMLButtonElement && event.preventDefault(), { signal });
  clock.start();
  await new Promise((resolve) => form.addEventListener("submit", resolve, { signal }));
  return { value: Object.fromEntries(inputsOf(form).map((input) => [input.name, valueOf(input)])), ...clock.read() };
}

/** @type {NonNullable<import("../runner/main.js").Task["progress"]>} */
export const progress = () => ({ max: Infinity });
