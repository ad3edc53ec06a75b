// Contrast is defined on light, not on pixel values, so levels go through the sRGB curve.

const STEPS = 1024;
const MAX_RATIO = 4;
/** The linear luminance of the stage's grey, #808080. */
const BACKGROUND = ((128 / 255 + 0.055) / 1.055) ** 2.4;

const bytes = new Uint8ClampedArray(4 * (STEPS * MAX_RATIO + 1)).fill(255);
for (let step = 0; step <= STEPS * MAX_RATIO; step++) {
  const light = (BACKGROUND * step) / STEPS;
  const level = light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055;
  bytes.fill(255 * level, 4 * step, 4 * step + 3);
}
const PIXELS = new Uint32Array(bytes.buffer);

/**
 * The opaque grey pixel that is `contrast` lighter than the background: -1 is black and 0 the background.
 * @param {number} contrast
 */
export function grey(contrast) {
  return PIXELS[Math.min(Math.max((contrast + 1) * STEPS + 0.5, 0), STEPS * MAX_RATIO) | 0];
}
