// The gallery's cards: each trait as its two ends.

import { endsOf, fieldFor, fromAverage, topOf } from "../axis-viewer.js";
import { element, find, pageData } from "../lib/dom.js";
import { offerPause } from "../lib/pause.js";
import { Player } from "../player.js";

/** @type {Record<string, import("../axis-viewer.js").Axis>} */
const axes = pageData();

const players = [...document.querySelectorAll("canvas")].map((canvas) => {
  const axis = axes[canvas.dataset.trait ?? ""];
  const [{ mean, step }, { low, high }] = [axis, endsOf(axis)];
  const player = new Player(canvas, { azimuth: 30, fieldMm: fieldFor([topOf(mean) + Math.max(-low, high) * topOf(step)]) });
  const alpha = canvas.dataset.end === "low" ? low : high;
  player.blend(mean, [step], [alpha]);
  canvas.nextElementSibling?.append(element("span", { class: "hint" }, fromAverage(alpha)));
  player.phase = 0.2; // In mid-stride, for those who see it paused.
  return player;
});

offerPause(find("#pause", HTMLButtonElement), (paused) => {
  for (const player of players) player.set({ paused });
});
