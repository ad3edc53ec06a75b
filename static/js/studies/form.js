// The form for a study. What it has no field for stays as the template or the file had it.

import { ApiError, messageOf, request, siteUrl } from "../lib/api.js";
import { find, pageData } from "../lib/dom.js";

const { code, definition } = pageData();
const form = find("#study", HTMLFormElement);
const scales = form.querySelector("#scales");
const submit = find("[type=submit]", HTMLButtonElement, form);

/** @param {HTMLInputElement} input */
function valueOf(input) {
  if ("list" in input.dataset) return new FormData(form).getAll(input.name);
  if (input.name === "views") return input.value.match(/-?\d+/g)?.map(Number);
  if (input.type === "checkbox") return input.checked;
  if (input.type === "number") return input.value ? input.valueAsNumber : null;
  return "optional" in input.dataset ? input.value.trim() || null : input.value;
}

/**
 * @param {ParentNode} within
 * @param {string} selector
 */
const enabled = (within, selector) =>
  /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(`${selector}:enabled`)]);

function readForm() {
  const read = structuredClone(definition);
  for (const input of enabled(form, "[name]")) read[input.name] = valueOf(input);
  for (const select of enabled(form, "[data-form]")) read.form[`${select.dataset.form}`] = select.value;
  if (scales?.closest("fieldset:enabled")) {
    read.scales = [...scales.children].map((row) =>
      Object.fromEntries(enabled(row, "input").map((input) => [input.dataset.scale, input.value])),
    );
  }
  return read;
}

form.querySelector("#add-scale")?.addEventListener("click", () => {
  scales?.append(find("#scale-row", HTMLTemplateElement).content.cloneNode(true));
  scales?.lastElementChild?.querySelector("input")?.focus();
});
scales?.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  target.closest(".scale-row")?.remove();
  find("#add-scale", HTMLButtonElement).focus();
});

/** A field in a folded section could not show what is wrong with it. @param {EventTarget | null} field */
function unfold(field) {
  if (field instanceof HTMLElement) field.closest("details")?.setAttribute("open", "");
}
form.addEventListener("invalid", ({ target }) => unfold(target), true);

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  submit.disabled = true;
  try {
    const path = `/api/v1/research/studies${code ? `/${code}` : ""}`;
    const saved = await request(path, { method: code ? "PUT" : "POST", body: readForm() });
    location.assign(siteUrl(`/research/studies/${saved.code}`));
  } catch (error) {
    find("#problem", HTMLElement).textContent = messageOf(error);
    const name = error instanceof ApiError && error.field?.split(".")[0];
    const field = enabled(form, "[name]").find((input) => input.name === name);
    unfold(field ?? null);
    field?.focus();
  }
  submit.disabled = false;
});
