import { PixelLayer } from "./layer.js";
import { grey } from "./luminance.js";

/** White noise around the figure: a square field that drifts for the walker, a turning disc for the square. */
export class Surround extends PixelLayer {
  #levels = new Float32Array(this.size * this.size);
  #previous = new Float32Array(this.size * this.size);
  #frame = Infinity;
  #shown;
  #sources;

  /** @param {import("./types.js").Scene} scene */
  constructor(scene) {
    const { display } = scene;
    // A grain is as wide as the noise drifts in one frame.
    super(display.surround_deg, scene.n_frames / (display.surround_shift_deg_s * display.duration_s));
    this.scene = scene;
    this.canvas.classList.add("lab-surround");
    const indices = Int32Array.from(this.#levels.keys());
    this.#shown = indices.filter((index) => {
      const [x, y] = this.#position(index);
      const reach = scene.stimulus === "square" ? Math.hypot(x, y) : Math.max(Math.abs(x), Math.abs(y));
      return 2 * reach >= display.surround_gap_deg && 2 * reach <= display.surround_deg;
    });
    this.#sources = [1, -1].map((sign) => indices.map((index) => this.#source(index, sign)));
  }

  /**
   * @param {number} frame
   * @param {number | null} direction
   */
  draw(frame, direction) {
    if (frame < this.#frame) this.#step(null);
    // A dropped frame still moves the noise, so its speed is the same on every screen.
    else for (let step = this.#frame; step < frame; step++) this.#step(direction);
    this.#frame = frame;
    const contrast = this.scene.display.surround_contrast;
    for (const index of this.#shown) this.pixels[index] = grey(contrast * this.#levels[index]);
    this.flush();
  }

  /** The centres of the visible grains. */
  *points() {
    for (const index of this.#shown) yield this.#position(index);
  }

  /** @param {number | null} direction */
  #step(direction) {
    const [levels, previous] = [this.#previous, this.#levels];
    const sources = this.#sources[direction ?? 0];
    const coherence = direction === null ? 0 : this.scene.display.surround_coherence;
    for (let index = 0; index < levels.length; index++) {
      const source = sources[index];
      levels[index] = source >= 0 && Math.random() < coherence ? previous[source] : 2 * Math.random() - 1;
    }
    [this.#levels, this.#previous] = [levels, previous];
  }

  /** @param {number} index */
  #position(index) {
    const middle = (this.size - 1) / 2;
    const [column, row] = [index % this.size, Math.floor(index / this.size)];
    return [(column - middle) / this.pixelsPerDeg, (middle - row) / this.pixelsPerDeg];
  }

  /**
   * Where a grain was one frame earlier, or -1 if that is outside the field.
   * @param {number} index
   * @param {number} sign 1 for leftward or clockwise.
   */
  #source(index, sign) {
    const { display, stimulus, n_frames } = this.scene;
    const seconds = (sign * display.duration_s) / n_frames;
    const turn = stimulus === "square" ? (display.surround_turn_deg_s * seconds * Math.PI) / 180 : 0;
    const shift = stimulus === "square" ? 0 : display.surround_shift_deg_s * seconds;
    const [x, y] = this.#position(index);
    const middle = (this.size - 1) / 2;
    const column = Math.round(middle + (x * Math.cos(turn) - y * Math.sin(turn) + shift) * this.pixelsPerDeg);
    const row = Math.round(middle - (x * Math.sin(turn) + y * Math.cos(turn)) * this.pixelsPerDeg);
    return Math.min(column, row) < 0 || Math.max(column, row) >= this.size ? -1 : row * this.size + column;
  }
}
