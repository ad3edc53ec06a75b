import { Layer } from "./layer.js";

const FIGURE_DEG = 11;
const PIXELS_PER_DEG = 30;

/** The width and height of a crowd on a ring of this radius. @param {number} radiusDeg */
export const crowdDeg = (radiusDeg) => 2 * radiusDeg + FIGURE_DEG;

/** Point-light copies of the figure on a ring around it, all in step. */
export class Crowd extends Layer {
  /** @param {import("./types.js").Scene} scene */
  constructor(scene) {
    super(crowdDeg(scene.display.crowd_radius_deg), PIXELS_PER_DEG);
    this.scene = scene;
    this.canvas.classList.add("lab-crowd");
    this.context.fillStyle = "#fff";
  }

  /**
   * @param {number} frame
   * @param {number | null} direction
   */
  draw(frame, direction) {
    const radius = this.scene.display.crowd_dot_deg / 2;
    this.clear();
    for (const [x, y] of this.#dots(frame, direction)) {
      this.context.beginPath();
      this.context.arc(x, y, radius, 0, 2 * Math.PI);
      this.context.fill();
    }
  }

  /** The centres of the dots over a whole cycle. */
  *points() {
    for (const posture of this.scene.dots.keys()) yield* this.#dots(posture, 0);
  }

  /**
   * @param {number} frame
   * @param {number | null} direction
   */
  *#dots(frame, direction) {
    const { dots, display } = this.scene;
    for (let member = 0; member < display.crowd_size; member++) {
      const angle = (2 * Math.PI * member) / display.crowd_size;
      for (const [x, y] of dots[frame % dots.length]) {
        yield [
          (direction ? -x : x) + display.crowd_radius_deg * Math.cos(angle),
          y + display.crowd_radius_deg * Math.sin(angle),
        ];
      }
    }
  }
}
