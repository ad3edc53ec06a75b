import { Layer } from "./layer.js";

const FIELD_DEG = 12;
const PIXELS_PER_DEG = 60;

/** The two figures behind the patches: the one that gives their places, and the one that gives their stripes. */
export class Outlines extends Layer {
  /** @param {import("./types.js").Scene} scene */
  constructor(scene) {
    super(FIELD_DEG, PIXELS_PER_DEG);
    this.limbs = scene.limbs;
    Object.assign(this.context, { lineWidth: 0.1, lineCap: "round" });
    const colours = getComputedStyle(document.documentElement);
    this.figures = [
      { side: -1, colour: colours.getPropertyValue("--low") },
      { side: 1, colour: colours.getPropertyValue("--high") },
    ];
  }

  /** @param {number} frame */
  draw(frame) {
    const { context } = this;
    this.clear();
    for (const { side, colour } of this.figures) {
      context.strokeStyle = colour;
      context.beginPath();
      for (const [start, end] of this.limbs[frame % this.limbs.length]) {
        context.moveTo(side * start[0], start[1]);
        context.lineTo(side * end[0], end[1]);
      }
      context.stroke();
    }
  }
}
