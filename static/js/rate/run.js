// Where a person is in a session.

import { outbox } from "../lib/outbox.js";

/**
 * @typedef {{attribute: string, low_label: string, high_label: string}} Scale
 * @typedef {{walker: string, view: number, scale: number, practice: boolean}} Trial
 * @typedef {object} Session The server's reply, with the token.
 * @property {string} id
 * @property {string} token
 * @property {{code: string, title: string, participant: string | null} | null} study
 * @property {string} [preview_end] Marks a researcher's preview, which stores nothing, and says where it ends.
 * @property {"rating" | "sex" | "form"} task
 * @property {string} instructions
 * @property {Scale[]} scales
 * @property {number} steps
 * @property {number | null} display_s
 * @property {boolean} answers_after_display
 * @property {number} min_walkers
 * @property {string | null} expires_at
 * @property {string} clips
 * @property {Trial[]} trials
 * @property {{trial: number, value: number}[]} ratings
 */

export class Run {
  #rated;
  /** The first trial of each run of trials with one view and one scale. Practice is a block of its own. */
  blockStarts;

  /**
   * @param {Session} session
   * @param {Map<number, unknown>} unconfirmed What waited in the outbox before the session was fetched.
   */
  constructor(session, unconfirmed) {
    this.session = session;
    const kinds = session.trials.map(({ view, scale, practice }) => `${view} ${scale} ${practice}`);
    this.blockStarts = kinds.flatMap((kind, trial) => (kind === kinds[trial - 1] ? [] : [trial]));
    this.#rated = new Set(session.ratings.map(({ trial }) => trial));
    for (const [trial, answer] of unconfirmed) {
      if (answer) this.#rated.add(trial);
      else this.#rated.delete(trial);
    }
  }

  /** The number of the first unrated trial, or the number of trials once all are rated. */
  get position() {
    let trial = 0;
    while (this.#rated.has(trial)) trial++;
    return trial;
  }

  get done() {
    return this.position >= this.session.trials.length;
  }

  /** The number of the trial to show. */
  get current() {
    return Math.min(this.position, this.session.trials.length - 1);
  }

  get atBlockStart() {
    return this.blockStarts.includes(this.position);
  }

  /** In a study, a block that is over stays as it is. */
  get canUndo() {
    return this.position > 0 && !(this.session.study && (this.atBlockStart || this.done));
  }

  get ratings() {
    return this.#rated.size;
  }

  get walkersRated() {
    const trials = [...this.#rated].map((trial) => this.session.trials[trial]);
    return new Set(trials.filter(({ practice }) => !practice).map(({ walker }) => walker)).size;
  }

  /** @param {import("../lib/outbox.js").Answer} answer */
  rate(answer) {
    this.#post(this.position, answer);
    this.#rated.add(this.position);
  }

  undo() {
    const last = this.position - 1;
    this.#post(last, null);
    this.#rated.delete(last);
  }

  /**
   * @param {number} trial
   * @param {import("../lib/outbox.js").Answer | null} answer
   */
  #post(trial, answer) {
    if (!this.session.preview_end) outbox.post(this.session, trial, answer);
  }
}
