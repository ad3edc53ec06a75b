// Ratings against their leave-one-out predictions.

import { _, number } from "../lib/i18n.js";
import { shape } from "../lib/svg.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [48, 326, 10, 274];

/** @param {SVGSVGElement} svg @param {import("./report.js").Report} report */
export function plotPredictions(svg, { predictions, steps, loo_r }) {
  // Least squares can predict far off the scale, and the plot must show that.
  const least = Math.min(0.6, ...predictions.map(({ predicted }) => predicted - 0.2));
  const most = Math.max(steps + 0.4, ...predictions.map(({ predicted }) => predicted + 0.2));
  const x = (/** @type {number} */ value) => LEFT + ((value - least) / (most - least)) * (RIGHT - LEFT);
  const y = (/** @type {number} */ value) => BOTTOM - ((value - 0.6) / (steps - 0.2)) * (BOTTOM - TOP);
  const crowded = x(2) - x(1) < 12;
  const grid = Array.from({ length: steps }, (_step, index) => index + 1).flatMap((step) => [
    shape("line", { x1: LEFT, x2: RIGHT, y1: y(step), y2: y(step) }),
    shape("line", { x1: x(step), x2: x(step), y1: TOP, y2: BOTTOM }),
    shape("text", { x: LEFT - 12, y: y(step) }, String(step)),
    shape("text", { x: x(step), y: BOTTOM + 12 }, crowded && step > 1 && step < steps ? "" : String(step)),
  ]);
  svg.replaceChildren(
    ...grid,
    shape("line", { class: "ideal", x1: x(1), y1: y(1), x2: x(steps), y2: y(steps) }),
    shape("text", { x: (LEFT + RIGHT) / 2, y: BOTTOM + 34 }, _("Predicted from the other walkers")),
    shape("text", { transform: `translate(12 ${(TOP + BOTTOM) / 2}) rotate(-90)` }, _("Rating given")),
    ...predictions.map(({ walker, rating, predicted }) => {
      const title = shape("title", {}, _("{walker}: rated {rating}, predicted {predicted}", { walker, rating: number(rating, 1), predicted: number(predicted, 1) }));
      return shape("circle", { cx: x(predicted), cy: y(rating), r: 5.5 }, title);
    }),
  );
  svg.ariaLabel = _("The ratings against their predictions, which correlate at {r}", { r: number(loo_r, 2) });
}
