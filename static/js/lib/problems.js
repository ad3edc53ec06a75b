// A refusal beside the field that it is about, in the words of the form's labels.

import { ApiError, messageOf } from "./api.js";
import { element } from "./dom.js";

const CONTROLS = "input, select, textarea";

/**
 * What a path such as `title` or `scales.0.low_label` names: a control, a list's row or the list.
 * @param {HTMLFormElement} form
 * @param {string} path
 */
function locate(form, path) {
  const exact = form.querySelector(`[data-path="${CSS.escape(path)}"]`);
  if (exact) return exact;
  const [name, place, key] = path.split(".").map((part) => CSS.escape(part));
  const list = form.querySelector(`[data-rows="${name}"]`);
  const row = list?.children[Number(path.split(".")[1])];
  return row?.querySelector(`[data-key="${key}"]`) ?? row ?? list ?? form.querySelector(`[name="${name}.${place}"], [name="${name}"]`);
}

/** One of several ticks, or a list, goes by its legend. @param {Element} field */
const holderOf = (field) => (field.matches("[data-list], [data-rows]") ? field.closest("fieldset") : field.closest("label")) ?? field;

/** @param {Element | null} field */
function labelOf(field) {
  const holder = field && holderOf(field);
  const words = holder?.matches("label") ? holder : holder?.querySelector(":scope > legend");
  const text = [...(words?.childNodes ?? [])].find((node) => node instanceof Text && node.data.trim())?.textContent;
  return text && `“${text.trim()}”`;
}

/** A field in a folded section could not show what is wrong with it. @param {unknown} field */
export const unfold = (field) => field instanceof Element && field.closest("details")?.toggleAttribute("open", true);

/** The ids of what describes a control, apart from its problem. @param {Element} control */
const hintsOf = (control) => (control.getAttribute("aria-describedby") ?? "").split(" ").filter((id) => id && !id.includes("-problem-"));

/** @param {HTMLFormElement} form */
export function clearProblems(form) {
  for (const note of form.querySelectorAll(".problem")) note.remove();
  for (const control of form.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.setAttribute("aria-describedby", hintsOf(control).join(" "));
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {unknown} error
 * @returns {string} What is about no field of this form.
 */
export function showProblems(form, error) {
  clearProblems(form);
  // The server joins its findings, and begins each with the field's path.
  const findings = messageOf(error).split(/; (?=[a-z_]+(?:\.[\w-]+)*(?::| must ))/);
  const unplaced = findings.filter((finding, n) => {
    const [opening = "", path = ""] = finding.match(/^([a-z_]+(?:\.[\w-]+)*)(?::? |$)/) ?? [];
    const named = path ? locate(form, path) : null;
    const field = named ?? (n === 0 && error instanceof ApiError && error.field ? locate(form, error.field) : null);
    if (!field) return true;
    const row = field.closest("[data-rows] > *");
    const subject = named ? opening.replace(path, labelOf(named) ?? "").replace(/^:? /, "") : opening;
    const rest = finding.slice(opening.length).replace(/\b[a-z]+(?:_[a-z]+)+\b/g, (name) => labelOf(row?.querySelector(`[data-key="${name}"]`) ?? locate(form, name)) ?? name);
    const note = element("p", { id: `${form.id}-problem-${n}`, class: "problem notice bad", role: "alert" }, `${subject}${rest}`.replace(/[^.?]$/, "$&."));
    const holder = holderOf(field);
    if (holder.matches("label")) holder.after(note);
    else holder.append(note);
    // Within a row, the field that the sentence begins with.
    const opener = field.querySelector(`[data-key="${finding.slice(opening.length).match(/^\w*/)}"]`);
    const control = field.matches(CONTROLS) ? field : (opener ?? field.querySelector(CONTROLS));
    control?.setAttribute("aria-invalid", "true");
    control?.setAttribute("aria-describedby", [note.id, ...hintsOf(control)].join(" "));
    unfold(field);
    return false;
  });
  const first = form.querySelector("[aria-invalid]");
  if (first instanceof HTMLElement) first.focus();
  form.querySelector(".problem")?.scrollIntoView({ block: "center" });
  return unplaced.join("; ");
}
