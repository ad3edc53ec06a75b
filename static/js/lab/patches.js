import { PixelLayer } from "./layer.js";
import { grey } from "./luminance.js";

const FIELD_DEG = 16;
// At least five pixels a cycle at the highest frequency that the paper's staircase can lead to.
const PIXELS_PER_DEG = 24;
const REACH_SD = 3.5;

/** Gabor patches in sine phase. Where they overlap, their contrasts add. */
export class Patches extends PixelLayer {
  #contrast = new Float32Array(this.size * this.size);

  /** @param {import("./types.js").Display} display */
  constructor(display) {
    super(FIELD_DEG, PIXELS_PER_DEG);
    this.display = display;
    this.canvas.classList.add("lab-patches");
  }

  /**
   * @param {number[][]} patches
   * @param {number} frequency
   */
  draw(patches, frequency) {
    const { size, pixels } = this;
    const contrast = this.#contrast.fill(0);
    for (const [x, y, angle] of patches) {
      // The wave runs across the stripes. Rows count downwards, which flips its vertical part.
      const across = this.#profile(x, -2 * Math.PI * frequency * Math.sin(angle));
      const down = this.#profile(-y, -2 * Math.PI * frequency * Math.cos(angle));
      for (let row = 0; row < down.sine.length; row++) {
        const sine = this.display.patch_contrast * down.sine[row];
        const cosine = this.display.patch_contrast * down.cosine[row];
        const start = (down.first + row) * size + across.first;
        for (let column = 0; column < across.sine.length; column++) {
          contrast[start + column] += across.sine[column] * cosine + across.cosine[column] * sine;
        }
      }
    }
    // Untouched pixels stay clear, so that a surround shows through.
    for (let index = 0; index < pixels.length; index++) {
      pixels[index] = Math.abs(contrast[index]) < 0.004 ? 0 : grey(contrast[index]);
    }
    this.flush();
  }

  /**
   * A patch along one axis. It separates, since sin(a + b) = sin a cos b + cos a sin b.
   * @param {number} centre
   * @param {number} radiansPerDeg
   */
  #profile(centre, radiansPerDeg) {
    const sd = this.display.patch_sd_deg;
    const middle = centre * PIXELS_PER_DEG + (this.size - 1) / 2;
    const first = Math.max(Math.ceil(middle - REACH_SD * sd * PIXELS_PER_DEG), 0);
    const last = Math.min(Math.floor(middle + REACH_SD * sd * PIXELS_PER_DEG), this.size - 1);
    const offsets = Array.from({ length: last - first + 1 }, (_, i) => (first + i - middle) / PIXELS_PER_DEG);
    const wave = (/** @type {(angle: number) => number} */ shape) =>
      Float64Array.from(offsets, (at) => Math.exp(-0.5 * (at / sd) ** 2) * shape(radiansPerDeg * at));
    return { first, sine: wave(Math.sin), cosine: wave(Math.cos) };
  }
}
