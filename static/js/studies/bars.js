// Grouped bars of percentages.

import { element } from "../lib/dom.js";
import { shape } from "../lib/svg.js";

const [WIDTH, HEIGHT] = [400, 250];
const [LEFT, TOP, BOTTOM] = [40, 14, 26];
const MOST_LABELLED = 12;

/** @typedef {{series: string, percent: number | null, error?: number | null}} Bar */

/**
 * @param {HTMLElement} container
 * @param {Map<string, Bar[]>} groups By the label under each group.
 * @param {string[]} series In the order of their colours.
 */
export function drawBars(container, groups, series) {
  const all = [...groups.values()].flat();
  const highest = Math.max(50, ...all.map(({ percent, error }) => (percent ?? 0) + (error ?? 0) + 3));
  const [tick, top] = highest > 70 ? [20, 100] : [10, 10 * Math.ceil(highest / 10)];
  /** @param {number} percent */
  const y = (percent) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - Math.max(0, Math.min(percent, top)) / top);

  const said = [...groups].flatMap(([label, bars]) =>
    bars.flatMap((bar) => (bar.percent === null ? [] : `${label}, ${bar.series}: ${Math.round(bar.percent)}%`)),
  );
  const svg = shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": said.join("; ") || "No answers yet" });
  for (let percent = 0; percent <= top; percent += tick) {
    svg.append(
      shape("line", { x1: LEFT, x2: WIDTH, y1: y(percent), y2: y(percent) }),
      shape("text", { x: LEFT - 4, y: y(percent) + 4, "text-anchor": "end" }, `${percent}%`),
    );
  }

  const groupWidth = (WIDTH - LEFT) / groups.size;
  [...groups].forEach(([label, bars], group) => {
    const slot = groupWidth / (bars.length + 0.8);
    svg.append(shape("text", { x: LEFT + (group + 0.5) * groupWidth, y: HEIGHT - 6, "text-anchor": "middle" }, label));
    bars.forEach(({ series: name, percent, error }, place) => {
      if (percent === null) return;
      const x = LEFT + group * groupWidth + (place + 0.9) * slot;
      const height = Math.max(2, y(0) - y(percent));
      const tone = `tone-${series.indexOf(name)}`;
      svg.append(shape("rect", { class: tone, x: x - 0.45 * slot, y: y(0) - height, width: 0.9 * slot, height, rx: 2 }));
      if (error) svg.append(shape("line", { class: "whisker", x1: x, x2: x, y1: y(percent - error), y2: y(percent + error) }));
      if (all.length > MOST_LABELLED) return;
      const above = y(percent + (error ?? 0)) - 4;
      svg.append(shape("text", { class: "value", x, y: above, "text-anchor": "middle" }, `${Math.round(percent)}`));
    });
  });

  const keys = series.map((name, tone) => element("span", { class: `tone-${tone}` }, name));
  container.replaceChildren(svg, element("p", { class: "legend row" }, ...keys));
}
