// Fetches the clips that the controls call for, and adds them up on the player.

import { request } from "../lib/api.js";
import { withMask } from "./mask.js";

/** @typedef {import("../player.js").Clip} Clip */

// Many sliders together could slow the walker to a halt, or past it.
const SLOWEST_SHARE = 0.25;
const REMEMBERED_REPLIES = 24;

/**
 * @param {URLSearchParams} state
 * @param {string[]} names
 */
const pick = (state, names) => new URLSearchParams([...state].filter(([name]) => names.includes(name)));

export class Mixer {
  #player;
  #traits;
  /** @type {Map<string, Promise<any>>} */
  #replies = new Map();
  /** @type {{clip: Clip, mask: import("./mask.js").Plan, steps: Record<string, Clip>} | null} */
  #loaded = null;
  /** @type {Map<Clip, Clip>} */
  #masked = new Map();
  #maskDots = 0;
  #latestLoad = 0;

  /**
   * @param {import("../player.js").Player} player
   * @param {string[]} traits The names of the page's trait sliders.
   */
  constructor(player, traits) {
    this.#player = player;
    this.#traits = traits;
  }

  /** @param {string} path */
  #fetch(path) {
    const reply = this.#replies.get(path) ?? request(path);
    reply.catch(() => this.#replies.delete(path));
    this.#replies.delete(path);
    this.#replies.set(path, reply);
    if (this.#replies.size > REMEMBERED_REPLIES) this.#replies.delete([...this.#replies.keys()][0]);
    return reply;
  }

  /**
   * Gets what the walker, the inversion, the scrambling and the seed call for. A later call wins.
   * @param {URLSearchParams} state
   */
  async load(state) {
    const load = ++this.#latestLoad;
    const alteration = ["set", "invert", "scramble"];
    const ofSteps = pick(state, state.has("scramble") ? [...alteration, "seed"] : alteration);
    for (const trait of this.#traits) ofSteps.append("trait", trait);
    const [walker, steps] = await Promise.all([
      this.#fetch(`/explore/walker?${pick(state, [...alteration, "seed", "walker"])}`),
      this.#fetch(`/explore/steps?${ofSteps}`),
    ]);
    if (load !== this.#latestLoad) return;
    this.#loaded = { ...walker, steps };
    this.#masked.clear();
  }

  /**
   * @param {[string, number][]} alphas Each axis's name and value.
   * @param {number} maskDots
   * @returns {number} The share of the values that is shown: under 1 where all of it would stop the walker.
   */
  mix(alphas, maskDots) {
    if (!this.#loaded) return 1;
    const { clip, mask, steps } = this.#loaded;
    if (maskDots !== this.#maskDots) this.#masked.clear();
    this.#maskDots = maskDots;
    /** @param {Clip} plain */
    const masked = (plain) => {
      const result = this.#masked.get(plain) ?? withMask(plain, mask, maskDots, plain !== clip);
      this.#masked.set(plain, result);
      return result;
    };

    const moved = alphas.filter(([name, alpha]) => alpha && Object.hasOwn(steps, name));
    const slowing = -moved.reduce((sum, [name, alpha]) => sum + alpha * steps[name].frequency_hz, 0);
    const spare = (1 - SLOWEST_SHARE) * clip.frequency_hz;
    const share = slowing > spare ? spare / slowing : 1;
    this.#player.blend(
      masked(clip),
      moved.map(([name]) => masked(steps[name])),
      moved.map(([, alpha]) => share * alpha),
    );
    return share;
  }
}
