// The reply of the axis route, and helpers for putting it on the page.

import { find } from "../lib/dom.js";

/**
 * @typedef {import("../player.js").Clip} Clip
 * @typedef {{walker: string, rating: number, predicted: number}} Prediction
 * @typedef {{title: string, unit: string, low: number, high: number, effect: number, words: string}} Difference
 *
 * @typedef {object} Details
 * @property {string} attribute
 * @property {string} condition
 * @property {number} steps
 * @property {number} n_ratings
 * @property {number} n_walkers
 * @property {number} n_unrated
 * @property {number} loo_r
 * @property {number} p_value
 * @property {number} step_length
 * @property {number} build_share
 * @property {{kind: "linear" | "asymmetry" | "distance" | "repeatable" | "unclear", consistent: boolean, headline: string, detail: string}} verdict
 * @property {{sentence: string, notes: string[]}} went_by
 * @property {{state: string, answered: number, hits: number, blind: boolean, n_ratings: number | null, is_this_axis: boolean, confirms: boolean} | null} check
 * @property {{correct: number, of: number} | null} sex_score
 * @property {Prediction[]} predictions
 * @property {Difference[]} differences
 * @property {{joint: string, build_mm: number, movement_mm: number}[]} joints
 * @property {Record<"low" | "high", {walker: string, clip: Clip}[]>} examples
 *
 * @typedef {import("../axis-viewer.js").Axis & Details} Report
 */

export const ENDS = /** @type {const} */ (["low", "high"]);

/** Whether the axis is more than chance. @param {Report} report */
export const isClear = ({ verdict, check }) => verdict.consistent || check?.confirms === true;

/** Whether the ratings follow something that no slider can show. @param {Report} report */
export const hasNoDirection = ({ verdict }) => verdict.kind === "asymmetry" || verdict.kind === "distance";

/** @param {string} selector @param {(Node | string)[]} content */
export const fill = (selector, ...content) => find(selector, HTMLElement).replaceChildren(...content);
