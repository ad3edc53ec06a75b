// "What changes along the slider?": the measures, and the body map.

import { fieldFor, topOf } from "../axis-viewer.js";
import { element, find, say } from "../lib/dom.js";
import { _, _nodes, number } from "../lib/i18n.js";
import { viewer } from "./opening.js";
import { fill, isClear } from "./report.js";

const [LISTED_MEASURES, NAMED_JOINTS] = [5, 3];
/** @type {Record<string, string>} */
const JOINT_NAMES = {
  head: _("the head"),
  clavicles: _("the clavicles"),
  pelvis: _("the pelvis"),
  shoulder: _("the shoulders"),
  elbow: _("the elbows"),
  wrist: _("the wrists"),
  hip: _("the hips"),
  knee: _("the knees"),
  ankle: _("the ankles"),
};

/** @param {HTMLElement} bar @param {number} share */
function stretch(bar, share) {
  bar.style.width = `${100 * Math.min(1, share)}%`;
  return bar;
}

/** @param {import("./report.js").Difference} difference */
function differenceItem({ title, unit, low, high, effect, words }) {
  const ends = { low: element("span", { class: "low" }, number(low, 1)), high: element("span", { class: "high" }, number(high, 1)) };
  return element(
    "li",
    {},
    element("strong", {}, words),
    element("div", { class: "bar" }, stretch(element("span"), Math.abs(effect))),
    element("span", { class: "hint" }, title),
    element("span", { class: "hint" }, ..._nodes("{low} to {high} {unit}", { ...ends, unit })),
  );
}

/** Joints of the two sides as one, the most changed first. @param {string[]} names @param {number[]} changes */
function leadingJoints(names, changes) {
  /** @type {Map<string, number>} */
  const merged = new Map();
  names.forEach((name, joint) => {
    const both = name.replace(/^(?:left|right)_/, "");
    merged.set(both, (merged.get(both) ?? 0) + changes[joint] / (both === name ? 1 : 2));
  });
  const leading = [...merged].sort((a, b) => b[1] - a[1]).slice(0, NAMED_JOINTS);
  return leading.map(([name, change]) => _("{joint} ({n} mm)", { joint: JOINT_NAMES[name], n: Math.round(change) }));
}

/** @param {import("../player.js").Player} player @param {import("./report.js").Report} report */
function showBodyMap(player, { joints, mean }) {
  const { part } = viewer;
  const changes = joints.map(({ build_mm, movement_mm }) => Math.hypot(part === "movement" ? 0 : build_mm, part === "build" ? 0 : movement_mm));
  const largest = Math.max(...changes);
  player.set({ fieldMm: fieldFor([topOf(mean)]), emphasis: changes.map((change) => (largest ? (change / largest) ** 1.5 : 0)) });
  player.show(mean, { phase: "keep" });
  const leading = leadingJoints(joints.map(({ joint }) => joint), changes);
  say("#joints", largest ? _("The slider moves {joints} furthest.", { joints: leading }) : _("This part of the walk does not change."));
}

/** @param {import("./source.js").Shown} shown */
export function show(shown) {
  const bodyMap = viewer.companion(find("#body canvas", HTMLCanvasElement));
  function update() {
    const { report } = shown;
    find("#if-not-chance", HTMLElement).hidden = isClear(report);
    fill("#differences", ...report.differences.slice(0, LISTED_MEASURES).map(differenceItem));
    showBodyMap(bodyMap, report);
    const percent = Math.round(100 * report.build_share);
    say("#build-share", _("Build {percent}%", { percent }));
    say("#movement-share", _("Movement {percent}%", { percent: 100 - percent }));
    stretch(find("#build-bar", HTMLElement), report.build_share);
  }
  viewer.addEventListener("change", update);
  update();
}
