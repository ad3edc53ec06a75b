// A set's page: an attribute's axis and accuracy on each condition.

import { AxisViewer } from "../axis-viewer.js";
import { request } from "../lib/api.js";
import { find, pageData } from "../lib/dom.js";
import { clearProblems, showProblems } from "../lib/problems.js";

/**
 * @typedef {import("../axis-viewer.js").Axis & {
 *   n_walkers: number, accuracy: number | null, chance: number, loo_r: number, p_value: number, has_evidence: boolean, condition: string, problem?: string
 * }} Tested
 */

/** @type {{path: string}} */
const { path } = pageData();
const form = find("#choice", HTMLFormElement);
const problem = find("#problem", HTMLElement);
const accuracy = find("#accuracy", HTMLElement);
const stage = find("#viewer", HTMLElement);
const chance = find("#chance", HTMLElement);
const anyway = find("#anyway", HTMLInputElement);
const validate = find("#validate", HTMLAnchorElement);
const rows = [...find("tbody", HTMLTableSectionElement, accuracy).rows];
const viewer = new AxisViewer(stage);
/** @type {Tested[]} */
let axes = [];
let [latest, asked] = [0, ""];

/** @param {number} share */
const percent = (share) => `${Math.round(100 * share)}%`;

function showChosen() {
  const axis = axes[rows.findIndex((row) => find("input", HTMLInputElement, row).checked)];
  problem.textContent = axis.problem ?? "";
  chance.hidden = Boolean(axis.problem) || axis.has_evidence;
  stage.hidden = Boolean(axis.problem) || !(axis.has_evidence || anyway.checked);
  if (!axis.problem) viewer.show(axis);
  Object.assign(validate, { hidden: Boolean(axis.problem), search: `${asked}&condition=${axis.condition}` });
}

function showAccuracy() {
  const [{ n_walkers, accuracy: correct, chance: guessed, low_label, high_label }] = axes;
  find("#measure", HTMLElement).textContent = correct === null ? "r" : "Correct";
  find("#verdict", HTMLElement).textContent =
    correct === null
      ? `Known for ${n_walkers} walkers. r is the correlation of predicted and true values.`
      : `${low_label} or ${high_label}, known for ${n_walkers} walkers. Always guessing the larger group gets ${percent(guessed)}.`;
  axes.forEach((axis, index) => {
    const [, score, p] = rows[index].cells;
    if (axis.problem) {
      score.textContent = p.textContent = "–";
      return;
    }
    score.textContent = axis.accuracy === null ? axis.loo_r.toFixed(2) : percent(axis.accuracy);
    p.textContent = axis.p_value < 0.001 ? "< 0.001" : axis.p_value.toFixed(3);
  });
}

async function load() {
  const attribute = find("[name=attribute]", HTMLSelectElement).value;
  const method = find("[name=method]", HTMLSelectElement).value;
  const query = new URLSearchParams({ attribute, method });
  if (method === "paper") query.set("components", find("[name=components]", HTMLInputElement).value);
  find("#components", HTMLElement).hidden = method !== "paper";
  const turn = ++latest;
  const reply = await request(`${path}?${query}`).catch((error) => ({ refusal: error }));
  if (turn !== latest) return;
  validate.hidden = accuracy.hidden = chance.hidden = stage.hidden = Boolean(reply.refusal);
  clearProblems(form);
  problem.textContent = reply.refusal ? showProblems(form, reply.refusal) : "";
  if (reply.refusal) return;
  [axes, asked] = [reply.axes, `${query}`];
  showAccuracy();
  showChosen();
}

form.addEventListener("change", load);
for (const choice of [accuracy, anyway]) choice.addEventListener("change", showChosen);
load();
