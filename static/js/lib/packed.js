// Clips as the site's own pages get them, in under a third of the bytes. See `Clip.packed`.

/** @typedef {{frequency_hz: number, per_mm: number, packed: number[][]}} Packed */

/** @param {number[]} changes */
function runningSum(changes) {
  let sum = 0;
  return changes.map((change) => (sum += change));
}

/** @param {Packed | import("../player.js").Clip} clip @returns {import("../player.js").Clip} */
export function unpack(clip) {
  if ("frames" in clip) return clip;
  const { frequency_hz, per_mm, packed } = clip;
  const series = packed.map((changes) => runningSum(runningSum(changes)));
  const points = Array.from({ length: series.length / 3 }, (_, point) => series.slice(3 * point, 3 * point + 3));
  return { frequency_hz, frames: series[0].map((_, frame) => points.map((xyz) => xyz.map((values) => values[frame] / per_mm))) };
}
