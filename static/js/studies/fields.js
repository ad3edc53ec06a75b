// Between the study form's controls and a study file's settings.
// A control's `name` is its setting. A list is `data-rows`, whose rows have `data-key` controls and a `#NAME-row` template.

/**
 * @param {ParentNode} within
 * @param {string} selector
 */
export const all = (within, selector) => /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(selector)]);

/** @param {HTMLInputElement} input */
export function valueOf(input) {
  const { dataset, form, name, type, value } = input;
  if ("list" in dataset && form) return new FormData(form).getAll(name);
  if ("lines" in dataset) return value.split("\n").filter((line) => line.trim());
  if (name === "views") return value.match(/-?\d+/g)?.map(Number);
  if (type === "checkbox") return input.checked;
  if (type === "number") return value ? input.valueAsNumber : null;
  return "optional" in dataset ? value.trim() || null : value;
}

/** @param {HTMLInputElement} input @param {any} value */
export function setValue(input, value) {
  if (value === undefined) return;
  if (input.type === "checkbox") input.checked = Array.isArray(value) ? value.includes(input.value) : value;
  else input.value = Array.isArray(value) ? value.join("lines" in input.dataset ? "\n" : ", ") : (value ?? "");
}

/** Shows only the fields that a question of its kind has. @param {Element} row */
export function fitToKind(row) {
  for (const label of all(row, "[data-kinds]")) {
    label.hidden = !label.dataset.kinds?.includes(all(row, "[data-key=kind]")[0].value);
    all(label, "[data-key]")[0].disabled = label.hidden;
  }
}

/** @param {Element} list @param {Record<string, unknown>} [values] */
export function addRow(list, values = {}) {
  const template = document.querySelector(`#${list.getAttribute("data-rows")}-row`);
  if (template instanceof HTMLTemplateElement) list.append(template.content.cloneNode(true));
  const row = list.lastElementChild ?? list;
  for (const input of all(row, "[data-key]")) setValue(input, values[`${input.dataset.key}`]);
  fitToKind(row);
  return row;
}

/** @param {HTMLFormElement} form @returns {Record<string, any>} What can be changed, by name. */
export function readFields(form) {
  /** @param {ParentNode} within @param {string} naming */
  const read = (within, naming) => Object.fromEntries(all(within, `[${naming}]:enabled`).map((input) => [input.getAttribute(naming), valueOf(input)]));
  const lists = all(form, "fieldset:enabled [data-rows]").map((list) => [list.dataset.rows, [...list.children].map((row) => read(row, "data-key"))]);
  return { ...read(form, "name"), ...Object.fromEntries(lists) };
}

/** A list without a template is fixed, and stays as it is. @param {HTMLFormElement} form @param {Record<string, any>} values */
export function writeFields(form, values) {
  for (const input of all(form, "[name]")) setValue(input, values[input.name]);
  for (const list of all(form, "[data-rows]")) {
    const rows = values[`${list.dataset.rows}`];
    if (!rows || !form.querySelector(`#${list.dataset.rows}-row`)) continue;
    list.replaceChildren();
    for (const row of rows) addRow(list, row);
  }
}
