// Clips, loaded ahead of their trials.

import { requestPatiently } from "../lib/api.js";

// Enough to reach a result even if the network goes away after the start.
const TRIALS_AHEAD = 24;
const AT_ONCE = 2;

/** @typedef {import("../player.js").Clip} Clip */

export class Clips {
  #session;
  /** @type {Map<string, Promise<Clip>>} */
  #requested = new Map();
  /** @type {Map<string, Clip>} */
  #loaded = new Map();

  /** @param {import("./run.js").Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** @param {string} walker */
  ready(walker) {
    return this.#loaded.get(walker);
  }

  /** @param {string} walker */
  load(walker) {
    const { clips, id, token } = this.#session;
    const path = clips.replace("{walker}", encodeURIComponent(walker));
    // Public clips go without the token, so that caches can share them.
    const request =
      this.#requested.get(walker) ??
      requestPatiently(path, { token: path.includes(id) ? token : null }).then((clip) => {
        this.#loaded.set(walker, clip);
        return clip;
      });
    this.#requested.set(walker, request);
    return request;
  }

  /**
   * A few at a time, nearest first, leaving connections free for the ratings.
   * @param {number} position
   */
  async loadAhead(position) {
    const walkers = this.#session.trials.slice(position, position + TRIALS_AHEAD).map(({ walker }) => walker);
    while (walkers.length > 0) {
      await Promise.allSettled(walkers.splice(0, AT_ONCE).map((walker) => this.load(walker)));
    }
  }
}
