// Mask dots repeat the walker's own, so they follow the sliders. The server's plan says how (gait/mask.py).

/**
 * @typedef {import("../player.js").Clip} Clip
 * @typedef {{joints: number[], leads: number[], facings: number[], places: number[][]}} Plan
 */

/**
 * The clip with `count` more dots.
 * @param {Clip} clip
 * @param {Plan} plan
 * @param {number} count
 * @param {boolean} isStep A step changes how the dots move, but not where they are.
 * @returns {Clip}
 */
export function withMask(clip, { joints, leads, facings, places }, count, isStep) {
  if (count === 0) return clip;
  const { frames } = clip;
  const means = frames[0].map((point, joint) =>
    point.map((_, axis) => frames.reduce((sum, frame) => sum + frame[joint][axis], 0) / frames.length),
  );
  const masked = frames.map((frame, index) => {
    const dots = joints.slice(0, count).map((joint, dot) => {
      const [x, y, z] = frames[Math.round(index + leads[dot] * frames.length) % frames.length][joint];
      const [mean, place] = [means[joint], isStep ? [0, 0, 0] : places[dot]];
      return [place[0] + facings[dot] * (x - mean[0]), place[1] + facings[dot] * (y - mean[1]), place[2] + z - mean[2]];
    });
    return frame.concat(dots);
  });
  return { ...clip, frames: masked };
}
