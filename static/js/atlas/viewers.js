// Brings a page's axis viewers to life. Two of them move as one, so that groups can be compared by eye.

import { AxisViewer, endsOf } from "../axis-viewer.js";
import { find, pageData } from "../lib/dom.js";

/** @type {Record<string, import("../axis-viewer.js").Axis | null>} */
const axes = pageData();

const shown = Object.entries(axes).flatMap(([id, axis]) => {
  if (!axis) return [];
  const root = find(`#${id}`, HTMLElement);
  const viewer = new AxisViewer(root);
  viewer.addEventListener("change", () => document.querySelector("input[name=part]")?.setAttribute("value", viewer.part));
  // A viewer keeps room for the tallest walker it has had, so this gives two viewers one scale.
  for (const each of [...Object.values(axes), axis]) if (each) viewer.show(each);
  return [{ root, viewer, axis }];
});
const comparedAt = Math.min(...shown.map(({ axis }) => endsOf(axis).high));

for (const { root, viewer } of shown) {
  for (const other of shown.filter((each) => each.root !== root)) {
    const slider = find("input", HTMLInputElement, root);
    const follower = find("input", HTMLInputElement, other.root);
    // In the middle, every axis has the same average walker.
    follower.value = String(comparedAt);
    follower.dispatchEvent(new Event("input"));
    // Only what a person did is passed on, or the two would answer each other for ever.
    slider.addEventListener("input", (event) => {
      if (!event.isTrusted) return;
      follower.value = slider.value;
      follower.dispatchEvent(new Event("input"));
    });
    root.querySelectorAll("button").forEach((button, position) => {
      button.addEventListener("click", (event) => event.isTrusted && other.root.querySelectorAll("button")[position].click());
    });
    find("canvas", HTMLCanvasElement, root).addEventListener("turn", () => {
      other.viewer.player.set({ azimuth: viewer.player.options.azimuth });
    });
  }
}
