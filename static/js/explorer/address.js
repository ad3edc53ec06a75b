// The controls are the explorer's state, and the address holds it in the words of /api/v1/render.

/** @param {HTMLFormElement} form */
export const axisSliders = (form) => [...form.querySelectorAll("input")].filter((input) => input.dataset.axis);

/** @param {HTMLFormElement} form */
const namedInputs = (form) => [...form.querySelectorAll("input")].filter((input) => input.name);

/**
 * A number outside the input's range is brought into it, and anything else leaves the input alone.
 * @param {HTMLInputElement} input
 * @param {string | null} text
 */
function setNumber(input, text) {
  if (!text?.trim() || !Number.isFinite(Number(text))) return;
  input.valueAsNumber = Number(text);
  if (!input.validity.valid) input.value = input.defaultValue;
}

/**
 * Sets the controls from an address.
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} query
 * @returns {string[]} The walker and the axes that the address names and this set lacks.
 */
export function restore(form, query) {
  for (const input of namedInputs(form)) {
    if (input.type === "checkbox") input.checked = query.getAll(input.name).includes(input.value);
    else setNumber(input, query.get(input.name));
  }
  const held = new FormData(form).getAll("hold");
  if (held.length) form.querySelector("#holding")?.setAttribute("open", "");
  const missing = query.getAll("hold").filter((name) => !held.includes(name));
  for (const shift of query.getAll("shift")) {
    const colon = shift.lastIndexOf(":");
    const slider = axisSliders(form).find((input) => input.dataset.axis === shift.slice(0, colon));
    // What is held changes a slider's range, which is known only once its step has come.
    if (slider && held.length) [slider.min, slider.max] = ["-6", "6"];
    if (slider) setNumber(slider, shift.slice(colon + 1));
    else missing.push(shift.slice(0, colon));
    slider?.closest("details")?.setAttribute("open", "");
  }
  const walker = query.get("walker");
  const option = [...form.querySelectorAll("option")].find(({ value }) => value === walker);
  if (option) option.selected = true;
  else if (walker) missing.push(walker);
  return missing;
}

/**
 * Every control's value.
 * @param {HTMLFormElement} form
 */
export function describe(form) {
  const query = new URLSearchParams({ set: form.dataset.set ?? "" });
  for (const [name, value] of new FormData(form)) query.append(name, String(value));
  for (const { dataset, valueAsNumber } of axisSliders(form)) {
    if (valueAsNumber) query.append("shift", `${dataset.axis}:${valueAsNumber}`);
  }
  return query;
}

/**
 * The same without what is at its default, though always with the set and the seed.
 * @param {HTMLFormElement} form
 */
export function describeBriefly(form) {
  const query = describe(form);
  for (const { name, type, value, defaultValue } of namedInputs(form)) {
    if (type === "range" && value === defaultValue) query.delete(name);
  }
  if (query.get("walker") === "average") query.delete("walker");
  return query;
}
