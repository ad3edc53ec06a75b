// Two walkers side by side, of which the person picks one.

import { find, say } from "../lib/dom.js";
import { _, _nodes } from "../lib/i18n.js";
import { offerPause, prefersReducedMotion } from "../lib/pause.js";
import { ResponseClock } from "../lib/response-clock.js";
import { Player } from "../player.js";
import { choose } from "./buttons.js";
import { screenNamed, showScreen } from "./screens.js";

const SIDES = ["left", "right"];
/** @type {Record<string, number | undefined>} */
const KEYS = { ArrowLeft: 0, ArrowRight: 1, 1: 0, 2: 1 };

const group = find("#pair", HTMLElement, screenNamed("choice"));
const canvases = [...group.querySelectorAll("canvas")];
const buttons = canvases.map((canvas) => /** @type {HTMLButtonElement} */ (canvas.parentElement));
const players = canvases.map((canvas) => new Player(canvas, { fieldMm: 2150 }));
const clock = new ResponseClock();

find("#pair-pause", HTMLElement).hidden = !prefersReducedMotion();
offerPause(find("#pair-pause", HTMLButtonElement), (paused) => players.forEach((player) => player.set({ paused })), false);

/** @param {string} note In place of the walkers. */
function clear(note) {
  for (const player of players) player.clear();
  say("#pair-note", note);
}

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
  clear(_("Loading the walkers…"));
}

/**
 * @param {import("../player.js").Clip[]} clips Left and right.
 * @param {{view: number, display_s?: number | null}} how
 * @param {AbortSignal} signal
 * @returns {Promise<import("../lib/outbox.js").Answer>}
 */
export async function askPair(clips, { view, display_s }, signal) {
  say("#pair-note", "");
  group.dataset.state = "asking";
  players.forEach((player, side) => {
    player.set({ azimuth: view });
    player.show(clips[side]);
  });
  clock.start();
  if (display_s) clock.after(1000 * display_s, signal, () => clear(_("Give your answer.")));
  return { value: SIDES[await choose(buttons, ({ key }) => KEYS[key] ?? -1, signal)], ...clock.read() };
}
