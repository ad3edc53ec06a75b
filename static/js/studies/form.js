// The form for a study. What it has no field for stays as the template or the file had it.

import { request, siteUrl } from "../lib/api.js";
import { find, pageData, say } from "../lib/dom.js";
import { showProblems, unfold } from "../lib/problems.js";
import { tabStore } from "../lib/storage.js";
import { addRow, fitToKind, readFields, writeFields } from "./fields.js";
import { offerVariants } from "./variants.js";

const DRAFT = "study-draft";

const { code, definition } = pageData();
const form = find("#study", HTMLFormElement);
const submit = find("[type=submit]", HTMLButtonElement, form);

writeFields(form, { questions: definition.questions });
const untouched = readFields(form);
/** What was typed under the template before this one, which may have had other fields. */
const carried = (!code && tabStore.get(DRAFT)) || {};
tabStore.set(DRAFT, undefined);
writeFields(form, carried);
const asLoaded = readFields(form);
const readVariants = offerVariants(form, definition.variants);
find("#carried", HTMLElement).hidden = Object.keys(carried).length === 0;

function typed() {
  const differs = (/** @type {string} */ name, /** @type {unknown} */ value) => [untouched, asLoaded].some((known) => JSON.stringify(known[name]) !== JSON.stringify(value));
  return { ...carried, ...Object.fromEntries(Object.entries(readFields(form)).filter(([name, value]) => differs(name, value))) };
}

form.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.matches("a.chip")) tabStore.set(DRAFT, typed());
  const [group, row] = [target.closest("fieldset:has([data-rows])"), target.closest("[data-rows] > *")];
  if (!group || !(target instanceof HTMLButtonElement)) return;
  if ("add" in target.dataset) find("[data-key]", HTMLElement, addRow(find("[data-rows]", HTMLElement, group))).focus();
  else if ("up" in target.dataset) row?.previousElementSibling?.before(row);
  else if (row) {
    row.remove();
    find("[data-add]", HTMLElement, group).focus();
  }
  if ("up" in target.dataset) target.focus();
});

form.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement)) return;
  fitToKind(target.closest("[data-rows] > *") ?? target);
  // A title that names another of these options would be wrong now.
  const title = find("[name=title]", HTMLInputElement);
  for (const { dataset } of target.options) {
    if (dataset.title) title.value = title.value.replace(dataset.title, `${target.selectedOptions[0].dataset.title}`);
  }
});
form.addEventListener("invalid", ({ target }) => unfold(target), true);

form.addEventListener("submit", async () => {
  submit.disabled = true;
  const body = { ...structuredClone(definition), variants: readVariants() };
  for (const [path, value] of Object.entries(readFields(form))) {
    const [name, inner] = path.split(".");
    body[name] = inner ? { ...body[name], [inner]: value } : value;
  }
  try {
    const saved = await request(`/api/v1/research/studies${code ? `/${code}` : ""}`, { method: code ? "PUT" : "POST", body });
    location.assign(siteUrl(`/research/studies/${saved.code}`));
  } catch (error) {
    say("#problem", showProblems(form, error));
  }
  submit.disabled = false;
});
