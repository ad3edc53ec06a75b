// Two walkers side by side, of which the person picks one.

import { find, say } from "../lib/dom.js";
import { _, _nodes } from "../lib/i18n.js";
import { screenNamed, showScreen } from "./screens.js";
import { Viewing } from "./viewing.js";

const SIDES = ["left", "right"];
/** @type {Record<string, number | undefined>} */
const KEYS = { ArrowLeft: 0, ArrowRight: 1, 1: 0, 2: 1 };

const group = find("#pair", HTMLElement, screenNamed("choice"));
export const viewing = new Viewing("choice", [...group.querySelectorAll("canvas")], "#pair-note", "#pair-pause");

/**
 * The question, above two empty stages.
 * @param {string} place
 * @param {import("./run.js").Scale} scale
 */
export function awaitPair(place, { high_label }) {
  say("#pair-place", place);
  const label = Object.assign(document.createElement("bdi"), { className: "high", textContent: high_label });
  find("#pair-question", HTMLElement).replaceChildren(..._nodes("Which one is closer to “{label}”?", { label }));
  showScreen("choice");
  group.dataset.state = "waiting";
  viewing.clear(_("Loading the walkers…"));
}

/**
 * @param {import("./run.js").Run} run
 * @param {import("../player.js").Clip[]} clips Left and right.
 * @param {number} view
 * @param {AbortSignal} signal
 */
export async function askPair(run, clips, view, signal) {
  const given = await viewing.ask(run, { clips, view, group, placeOf: ({ key }) => KEYS[key] ?? -1 }, signal);
  return given && { ...given, value: SIDES[given.value] };
}
