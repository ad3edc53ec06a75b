// Everything on the page that is said in words or numbers.

import { element, find } from "../lib/dom.js";
import { fill, plain } from "./report.js";

/** @typedef {import("./report.js").Report} Report */

const IN_LIST = 5;
const ALONG_THE_AXIS = "Recordings of real people, not exaggerated, that lie furthest along the axis.";
/** @type {Record<string, string | undefined>} */
const EXAMPLE_NOTES = {
  asymmetry: "The most even and the most lopsided walks, each under the label that the ratings give it.",
  distance: "The most ordinary and the most unusual walks, each under the label that the ratings give it.",
};

/** @param {HTMLElement} bar @param {number} share */
function stretch(bar, share) {
  bar.style.width = `${100 * Math.min(1, share)}%`;
  return bar;
}

/** @param {import("./report.js").Difference} difference */
function differenceItem({ title, unit, low, high, effect, words }) {
  const ends = [element("span", { class: "low" }, plain(low)), " to ", element("span", { class: "high" }, plain(high))];
  return element(
    "li",
    {},
    element("strong", {}, words),
    element("div", { class: "bar" }, stretch(element("span"), Math.abs(effect))),
    element("span", { class: "hint" }, title),
    element("span", { class: "hint" }, ...ends, unit === "°" ? unit : ` ${unit}`),
  );
}

/** @param {Report} report */
function caveats({ condition, step_length }) {
  const notes = [];
  if (["inverted", "scrambled"].includes(condition)) notes.push(`The walkers were rated ${condition}, and are shown intact here.`);
  if (step_length < 0.95) {
    notes.push(`A step of this axis is only ${plain(step_length, 2)} standard deviations: with a full one, its ends could not walk.`);
  }
  return notes.join(" ");
}

/** @param {Report} report */
export function showWords(report) {
  const { verdict } = report;
  fill("#attribute", report.attribute);
  fill("#basis", `From ${report.n_ratings} ratings of ${report.n_walkers} walkers`);
  for (const label of document.querySelectorAll("[data-label]")) {
    label.textContent = label.matches("[data-label=low]") ? report.low_label : report.high_label;
  }
  find("#verdict", HTMLElement).classList.toggle("good", verdict.consistent);
  fill("#verdict", verdict.headline);
  fill("#verdict-detail", verdict.detail);
  fill("#gist", report.went_by.sentence);
  fill("#gist-notes", report.went_by.notes.join(" "));
  find("#if-not-chance", HTMLElement).hidden = verdict.consistent;
  fill("#caveats", caveats(report));
  fill("#differences", ...report.differences.slice(0, IN_LIST).map(differenceItem));
  fill("#examples-note", EXAMPLE_NOTES[verdict.kind] ?? ALONG_THE_AXIS);

  const build = Math.round(100 * report.build_share);
  fill("#build-share", `Build ${build}%`);
  fill("#movement-share", `Movement ${100 - build}%`);
  stretch(find("#build-bar", HTMLElement), report.build_share);
  fill("#loo", plain(report.loo_r, 2));
  fill("#p-value", report.p_value.toLocaleString("en", { maximumSignificantDigits: 2 }));
}
