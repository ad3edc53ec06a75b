// Where a person is in a session.

import { outbox } from "../lib/outbox.js";

/**
 * @typedef {{attribute: string, low_label: string, high_label: string}} Scale
 * @typedef {{walker: string, view: number, scale: number, practice: boolean}} Trial
 * @typedef {object} Session The server's reply, with the token.
 * @property {string} id
 * @property {string} token
 * @property {Scale[]} scales
 * @property {number} steps
 * @property {number | null} display_s
 * @property {number} min_walkers
 * @property {string | null} expires_at
 * @property {string} clips
 * @property {Trial[]} trials
 * @property {{trial: number, value: number}[]} ratings
 */

export class Run {
  #rated;

  /**
   * @param {Session} session
   * @param {Map<number, unknown>} unconfirmed What waited in the outbox before the session was fetched.
   */
  constructor(session, unconfirmed) {
    this.session = session;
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

  get ratings() {
    return this.#rated.size;
  }

  get walkersRated() {
    const trials = [...this.#rated].map((trial) => this.session.trials[trial]);
    return new Set(trials.filter(({ practice }) => !practice).map(({ walker }) => walker)).size;
  }

  /** @param {import("../lib/outbox.js").Answer} answer */
  rate(answer) {
    outbox.post(this.session, this.position, answer);
    this.#rated.add(this.position);
  }

  undo() {
    const last = this.position - 1;
    outbox.post(this.session, last, null);
    this.#rated.delete(last);
  }
}
