// What the server tells a dashboard; see `studies/live.py`.

/**
 * @typedef {{answered: number[], n_trials: number, n_repeated: number, n_excluded: number, n_without_consent: number}} Progress
 * @typedef {import("../runner/run.js").Scale & {trait_key: string, condition: string, n_people: number}} Trait
 * @typedef {{icc_2_1: number | null, icc_2_k: number | null, more_raters: number | null}} Agreement
 * @typedef {import("../axis-viewer.js").Axis & {loo_r: number | null, has_evidence: boolean, cues: string[]}} ClassAxis
 * @typedef {{key: string, agreement: Agreement | null, likeness: number[], axis: ClassAxis | null, no_axis: string | null}} Result
 *
 * @typedef {object} Misses
 * @property {number[]} percent
 * @property {boolean[]} classifier_wrong
 * @property {number | null} percent_where_wrong
 * @property {number | null} percent_where_right
 * @property {number | null} correlation
 *
 * @typedef {object} SexErrors
 * @property {{condition: string, view: number, n_people: number, percent: number | null, standard_error: number | null}[]} people
 * @property {{condition: string, method: string, n_walkers: number, percent: number}[]} classifier
 * @property {Misses | null} misses
 *
 * @typedef {{version: string, is_open: boolean, is_full: boolean, hides_results: boolean, progress: Progress, traits: Trait[], result: Result | null, sex?: SexErrors, check?: {taken: number, passed: number}}} Live
 */

export {};
