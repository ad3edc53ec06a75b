// Easy examples: many patches, whose stripes lie along the figure that they sit on.

const PATCHES = 14;
const FREQUENCY = 0.6;

/**
 * @param {import("./types.js").Scene} scene
 * @param {number} direction
 * @returns {import("./types.js").Showing}
 */
export function example({ n_frames, limbs }, direction) {
  const side = direction ? -1 : 1;
  const patches = Array.from({ length: n_frames }, (_frame, frame) => {
    const posture = limbs[frame % limbs.length];
    return Array.from({ length: PATCHES }, (_patch, patch) => {
      const [[x, y], end] = posture[patch % posture.length];
      const [across, up, along] = [end[0] - x, end[1] - y, Math.random()];
      return [side * (x + along * across), y + along * up, Math.atan2(up, side * across)];
    });
  });
  return { number: 0, starts_block: false, frequency: FREQUENCY, patches, context: null, context_direction: null };
}
