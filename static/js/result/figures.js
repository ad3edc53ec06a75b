// The walkers beside the main one: both ends, the body map and the recorded examples.

import { endsOf, fieldFor, signed, topOf } from "../axis-viewer.js";
import { find } from "../lib/dom.js";
import { ENDS, fill, listed, plain } from "./report.js";

const NAMED_JOINTS = 3;

/** Joints of the two sides as one, the most changed first. @param {string[]} names @param {number[]} changes */
function leadingJoints(names, changes) {
  /** @type {Map<string, number>} */
  const merged = new Map();
  names.forEach((name, joint) => {
    const both = name.replace(/^(?:left|right)_(.*)/, "$1s");
    merged.set(both, (merged.get(both) ?? 0) + changes[joint] / (both === name ? 1 : 2));
  });
  return [...merged].sort((a, b) => b[1] - a[1]).slice(0, NAMED_JOINTS);
}

export class Figures {
  #viewer;
  #ends;
  #bodyMap;
  #examples;

  /** @param {import("../axis-viewer.js").AxisViewer} viewer */
  constructor(viewer) {
    const playerIn = (/** @type {ParentNode} */ within) => viewer.companion(find("canvas", HTMLCanvasElement, within));
    this.#viewer = viewer;
    this.#ends = ENDS.map((end) => ({ end, player: playerIn(find(`#ends [data-end=${end}]`, HTMLElement)) }));
    this.#bodyMap = playerIn(find("#body", HTMLElement));
    this.#examples = ENDS.flatMap((end) =>
      [...document.querySelectorAll(`#examples [data-end=${end}] figure`)].map((figure, rank) => (
        { end, rank, player: playerIn(figure), caption: find("figcaption", HTMLElement, figure) }
      )),
    );
    viewer.addPartSwitch(find("#ends", HTMLElement));
  }

  /** @param {import("./report.js").Report} report */
  show(report) {
    for (const { end, player } of this.#ends) {
      this.#viewer.place(player, endsOf(report)[end]);
      fill(`#ends [data-end=${end}] .alpha`, `α = ${signed(endsOf(report)[end])}`);
    }
    this.#showBodyMap(report);
    const fieldMm = fieldFor(ENDS.flatMap((end) => report.examples[end].map(({ clip }) => topOf(clip))));
    for (const { end, rank, player, caption } of this.#examples) {
      const { walker, clip } = report.examples[end][rank];
      const rated = report.predictions.find((prediction) => prediction.walker === walker);
      player.set({ fieldMm });
      player.show(clip, { phase: "keep" });
      caption.textContent = rated ? `Rated ${plain(rated.rating)} of ${report.steps}` : "Not rated";
    }
  }

  /** @param {import("./report.js").Report} report */
  #showBodyMap({ joints, mean }) {
    const { part } = this.#viewer;
    const changes = joints.map(({ build_mm, movement_mm }) =>
      Math.hypot(part === "movement" ? 0 : build_mm, part === "build" ? 0 : movement_mm),
    );
    const largest = Math.max(...changes);
    this.#bodyMap.set({ fieldMm: fieldFor([topOf(mean)]), emphasis: changes.map((change) => (largest ? (change / largest) ** 1.5 : 0)) });
    this.#bodyMap.show(mean, { phase: "keep" });
    const names = joints.map(({ joint }) => joint);
    const leading = leadingJoints(names, changes).map(([name, change]) => `the ${name} (${plain(change, 0)} mm)`);
    fill("#joints", largest ? `The slider moves ${listed(leading)} furthest.` : `The ${part} does not change.`);
  }
}
