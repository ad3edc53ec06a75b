// People against a classifier in the sex judgement.

import { find, say } from "../lib/dom.js";
import { drawBars } from "./bars.js";
import { conditionName, twoPlaces } from "./marks.js";

/** @type {Record<string, string>} */
const METHODS = { paper: "first 4 Eigenwalkers", bayes: "ridge on all" };
/** @type {Record<string, string>} */
const INFORMATION = { full: "everything", size_normalised: "no size", kinematics_only: "kinematics", structure_only: "structure" };
const OUTCOMES = ["classifier right", "classifier wrong"];

/**
 * @param {string} panel
 * @param {(import("./bars.js").Bar & {group: string})[]} bars
 */
function draw(panel, bars, series = [...new Set(bars.map((bar) => bar.series))]) {
  const groups = new Map(bars.map(({ group }) => [group, bars.filter((bar) => bar.group === group)]));
  drawBars(find(`#${panel} .chart`, HTMLElement), groups, series);
}

/** @param {number} count */
const describeClassifier = (count) =>
  `Each of ${count} walkers is classified from the others, so one miss is ${(100 / count).toFixed(1)} points. ` +
  "On 40 treadmill walkers, Troje (2008) found 7.5%, 17%, 17% and 27%.";

/**
 * @param {import("./types.js").Misses} misses
 * @param {string} condition
 */
function describeMisses({ percent_where_wrong: wrong, percent_where_right: right, correlation }, condition) {
  const rates = [
    wrong !== null && `${Math.round(wrong)}% of the time where the ridge classifier is wrong`,
    right !== null && `${Math.round(right)}% where ${wrong === null ? "the ridge classifier" : "it"} is right`,
  ].filter(Boolean);
  const link = correlation === null ? "" : ` Their errors go with its doubt at r = ${twoPlaces(correlation)}.`;
  return `In the group “${conditionName(condition)}”, people err ${rates.join(", and ")}.${link}`;
}

/**
 * @param {import("./types.js").SexErrors} errors
 * @param {string} [condition] The group whose axis is shown.
 */
function showSexErrors({ people, classifier, misses }, condition = "") {
  draw(
    "people-errors",
    people.map((bar) => ({ ...bar, group: `${bar.view}°`, series: conditionName(bar.condition), error: bar.standard_error })),
  );
  draw(
    "classifier-errors",
    classifier.map((bar) => ({ ...bar, group: INFORMATION[bar.condition], series: METHODS[bar.method] })),
  );
  const n_walkers = classifier.at(0)?.n_walkers;
  say("#classifier-errors .hint", n_walkers ? describeClassifier(n_walkers) : "These walkers allow no classifier.");
  const walkers = misses?.percent.map((percent, place) => ({
    group: "people's errors on each walker, hardest first",
    series: OUTCOMES[Number(misses.classifier_wrong[place])],
    percent,
  }));
  draw("misses", walkers ?? [], OUTCOMES);
  say("#misses .hint", misses?.percent.length ? describeMisses(misses, condition) : "Waiting for answers.");
}

addEventListener("news", (event) => {
  const { sex, result } = /** @type {CustomEvent} */ (event).detail;
  showSexErrors(sex, result?.condition);
});
