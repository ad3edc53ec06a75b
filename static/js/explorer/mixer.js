// Fetches the clips that the controls call for, and adds them up on the player.

import { request } from "../lib/api.js";
import { withMask } from "../lib/mask.js";

/**
 * `margins` are the tempo's and each swing's: a walker has about 1 of each, and at 0 it stops or reverses.
 * @typedef {import("../player.js").Clip} Clip
 * @typedef {Clip & {alpha_range: [number, number], margins: number[], left?: number, leaks?: {label: string}[], refusal?: string}} Step
 * @typedef {[string, number][]} Alphas Each axis's name and value.
 */

// A single slider may use up a margin exactly.
const ROUNDING = 0.001;
const REMEMBERED_REPLIES = 24;

/**
 * @param {URLSearchParams} state
 * @param {string[]} names
 */
const pick = (state, names) => new URLSearchParams([...state].filter(([name]) => names.includes(name)));

export class Mixer {
  #player;
  #named;
  /** @type {Map<string, Promise<any>>} */
  #replies = new Map();
  /** @type {{clip: Clip, mask: import("../lib/mask.js").Plan, margins: number[], steps: Record<string, Step>} | null} */
  #loaded = null;
  /** @type {Map<Clip, Clip>} */
  #masked = new Map();
  #maskDots = 0;
  #latestLoad = 0;

  /**
   * @param {import("../player.js").Player} player
   * @param {string[]} named The page's sliders, apart from the Eigenwalkers.
   */
  constructor(player, named) {
    this.#player = player;
    this.#named = named;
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
    const ofSteps = pick(state, state.has("scramble") ? [...alteration, "hold", "seed"] : [...alteration, "hold"]);
    for (const name of this.#named) ofSteps.append("axis", name);
    const [walker, steps] = await Promise.all([
      this.#fetch(`/explore/walker?${pick(state, [...alteration, "seed", "walker"])}`),
      this.#fetch(`/explore/steps?${ofSteps}`),
    ]);
    if (load !== this.#latestLoad) return;
    this.#loaded = { ...walker, steps };
    this.#masked.clear();
  }

  /** @param {string} name @returns {Step | undefined} */
  step(name) {
    return this.#loaded && Object.hasOwn(this.#loaded.steps, name) ? this.#loaded.steps[name] : undefined;
  }

  /** @param {Alphas} alphas @returns {[Step, number][]} */
  #moved(alphas) {
    return alphas.flatMap(([name, alpha]) => {
      const step = this.step(name);
      return alpha && step && !step.refusal ? [[step, alpha]] : [];
    });
  }

  /**
   * The share of a move that neither stops the walker nor reverses a swing.
   * @param {Alphas} alphas @param {Alphas} [from] Where the move starts.
   */
  share(alphas, from = []) {
    const shares = (this.#loaded?.margins ?? []).map((own, rule) => {
      const [before, change] = [from, alphas].map((each) => this.#moved(each).reduce((sum, [step, alpha]) => sum + alpha * step.margins[rule], 0));
      // A recorded walker may have none to begin with.
      return own > 0 && own + before + change < -ROUNDING ? Math.max(0, (own + before) / -change) : 1;
    });
    return Math.min(1, ...shares);
  }

  /** The height of the highest dot. @param {Alphas} alphas */
  top(alphas) {
    const moved = this.#moved(alphas);
    const heights = this.#loaded?.clip.frames[0].map(([, , z], joint) => moved.reduce((sum, [step, alpha]) => sum + alpha * step.frames[0][joint][2], z));
    return Math.max(0, ...(heights ?? []));
  }

  /** @param {Alphas} alphas @param {number} maskDots */
  mix(alphas, maskDots) {
    if (!this.#loaded) return;
    const { clip, mask } = this.#loaded;
    if (maskDots !== this.#maskDots) this.#masked.clear();
    this.#maskDots = maskDots;
    /** @param {Clip} plain */
    const masked = (plain) => {
      const result = this.#masked.get(plain) ?? withMask(plain, mask, maskDots, plain !== clip);
      this.#masked.set(plain, result);
      return result;
    };

    const moved = this.#moved(alphas);
    this.#player.blend(
      masked(clip),
      moved.map(([step]) => masked(step)),
      moved.map(([, alpha]) => alpha),
    );
  }
}
