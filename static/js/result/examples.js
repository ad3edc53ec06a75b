// "Real walkers at each end".

import { fieldFor, topOf } from "../axis-viewer.js";
import { request } from "../lib/api.js";
import { find, say } from "../lib/dom.js";
import { _, number } from "../lib/i18n.js";
import { viewer } from "./opening.js";
import { ENDS } from "./report.js";
import { axisPath } from "./source.js";

/** @type {Record<string, string | undefined>} */
const NOTES = {
  asymmetry: _("The most even and the most lopsided walks, each under the label that the ratings give it."),
  distance: _("The most ordinary and the most unusual walks, each under the label that the ratings give it."),
};

const figures = ENDS.flatMap((end) =>
  [...document.querySelectorAll(`#examples [data-end=${end}] figure`)].map((figure, rank) => (
    { end, rank, player: viewer.companion(find("canvas", HTMLCanvasElement, figure)), caption: find("figcaption", HTMLElement, figure) }
  )),
);

/** @param {import("./report.js").Report} report */
function draw({ examples, predictions, steps, verdict }) {
  say("#examples-note", NOTES[verdict.kind] ?? _("Recordings of real people, not exaggerated, that lie furthest along the axis."));
  const fieldMm = fieldFor(ENDS.flatMap((end) => examples[end].map(({ clip }) => topOf(clip))));
  for (const { end, rank, player, caption } of figures) {
    const { walker, clip } = examples[end][rank];
    const rated = predictions.find((prediction) => prediction.walker === walker);
    player.set({ fieldMm });
    player.show(clip, { phase: "keep" });
    caption.textContent = rated ? _("Rated {rating} of {steps}", { rating: number(rated.rating, 1), steps }) : _("Not rated");
  }
}

/** @param {import("./source.js").Shown} shown */
export async function show({ token }) {
  let asked = "";
  async function update() {
    const path = axisPath("axis", { examples: `${figures.length / 2}` });
    if (path === asked) return;
    asked = path;
    const report = await request(path, { token });
    if (path === asked) draw(report);
  }
  await update();
  viewer.addEventListener("change", update);
}
