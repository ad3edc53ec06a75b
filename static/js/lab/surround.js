import { PixelLayer } from "./layer.js";
import { grey } from "./luminance.js";

/** White noise around the figure: a square field that drifts for the walker, a turning disc for the square. */
export class Surround extends PixelLayer {
  #field = new Uint32Array(this.size * this.size);
  #previous = new Uint32Array(this.size * this.size);
  #greys;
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
    this.#greys = Uint32Array.from({ length: 256 }, (_, level) => grey(display.surround_contrast * (level / 127.5 - 1)));
    const indices = Int32Array.from(this.#field.keys());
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
    const [pixels, field, shown] = [this.pixels, this.#field, this.#shown];
    for (let at = 0; at < shown.length; at++) pixels[shown[at]] = field[shown[at]];
    this.flush();
  }

  /** The centres of the visible grains. */
  *points() {
    for (const index of this.#shown) yield this.#position(index);
  }

  /** @param {number | null} direction */
  #step(direction) {
    const [field, previous, greys] = [this.#previous, this.#field, this.#greys];
    const sources = this.#sources[direction ?? 0];
    const kept = direction === null ? 0 : Math.round(256 * this.scene.display.surround_coherence);
    // One xorshift step a grain: Math.random for each takes most of a frame's time.
    let random = (Math.random() * 2 ** 32) | 1;
    for (let index = 0; index < field.length; index++) {
      random ^= random << 13;
      random ^= random >>> 17;
      random ^= random << 5;
      const source = sources[index];
      field[index] = source >= 0 && random >>> 24 < kept ? previous[source] : greys[random & 255];
    }
    [this.#field, this.#previous] = [field, previous];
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
