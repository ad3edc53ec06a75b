/**
 * What the server sends to draw from. Lengths are degrees of visual angle, +x to the right and +y up.
 *
 * @typedef {object} Display
 * @property {number} duration_s
 * @property {number} patch_sd_deg
 * @property {number} patch_contrast
 * @property {number} surround_deg
 * @property {number} surround_contrast
 * @property {number} surround_coherence
 * @property {number} surround_shift_deg_s
 * @property {number} surround_turn_deg_s
 * @property {number} surround_gap_deg
 * @property {number} crowd_size
 * @property {number} crowd_radius_deg
 * @property {number} crowd_dot_deg
 *
 * @typedef {object} Scene A figure in its first direction; the second is its mirror image.
 * @property {"walker" | "square"} stimulus
 * @property {string[]} directions
 * @property {number} n_frames
 * @property {number[][][]} dots By posture and dot: x, y.
 * @property {number[][][][]} limbs By posture, limb and end: x, y.
 * @property {Display} display
 *
 * @typedef {object} Showing
 * @property {number} number
 * @property {boolean} starts_block
 * @property {number} frequency Cycles a degree.
 * @property {number[][][]} patches By frame and patch: x, y and the stripes' angle in radians.
 * @property {"surround" | "crowd" | null} context
 * @property {number | null} context_direction Null for random noise.
 */
export {};
