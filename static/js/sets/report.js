// The quality report: each walker over its recording.

import { fieldFor, topOf } from "../axis-viewer.js";
import { find, pageData } from "../lib/dom.js";
import { offerPause } from "../lib/pause.js";
import { Player } from "../player.js";

/** @typedef {import("../player.js").Clip} Clip */

/** @type {{walker: Clip, recording: Clip | null}[]} */
const clips = pageData();
const canvases = [...document.querySelectorAll("canvas")];
const fieldMm = fieldFor(clips.map(({ walker }) => topOf(walker)));
const look = { azimuth: 30, lines: false, paused: false, dotSize: 45, fieldMm };
/** @type {Map<HTMLCanvasElement, Player>} */
const players = new Map();

/** @param {Partial<typeof look>} change */
function restyle(change) {
  Object.assign(look, change);
  for (const player of players.values()) player.set(change);
}

// Only canvases near the screen have a player and pixels, so that a thousand walkers fit in memory.
const nearby = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      const canvas = /** @type {HTMLCanvasElement} */ (target);
      players.get(canvas)?.destroy();
      players.delete(canvas);
      if (!isIntersecting) {
        canvas.width = canvas.height = 1;
        continue;
      }
      const { walker, recording } = clips[canvases.indexOf(canvas)];
      const player = new Player(canvas, look);
      player.show(walker, { underlay: recording });
      players.set(canvas, player);
    }
  },
  { rootMargin: "400px" },
);
for (const canvas of canvases) nearby.observe(canvas);

const views = [...document.querySelectorAll("button")].filter((button) => button.dataset.view);
for (const view of views) {
  view.addEventListener("click", () => {
    for (const other of views) other.ariaPressed = String(other === view);
    restyle({ azimuth: Number(view.dataset.view) });
  });
}

const lines = find("#lines", HTMLButtonElement);
lines.addEventListener("click", () => {
  restyle({ lines: !look.lines });
  lines.ariaPressed = String(look.lines);
});

offerPause(find("#pause", HTMLButtonElement), (paused) => restyle({ paused }));
