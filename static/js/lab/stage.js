import { Crowd } from "./crowd.js";
import { Patches } from "./patches.js";
import { Surround } from "./surround.js";

/** @typedef {import("./types.js").Showing} Showing */

/**
 * Which stimulus frame is due. The quarter frame keeps a screen at 60 or 120 Hz away from the boundaries,
 * where jitter would skip frames.
 * @param {number} elapsedMs
 * @param {import("./types.js").Scene} scene
 */
export function frameAt(elapsedMs, scene) {
  return Math.floor((elapsedMs / 1000 / scene.display.duration_s) * scene.n_frames + 0.25);
}

/** @returns {Promise<number>} */
const nextRefresh = () => new Promise(requestAnimationFrame);

/** The grey field on which trials appear, in degrees of visual angle. */
export class Stage {
  #patches;
  /** @type {{surround?: Surround, crowd?: Crowd}} */
  #contexts = {};
  /** @type {Map<string, number>} */
  #croppedShares = new Map();
  #pixelsPerDeg = 1;

  /**
   * @param {HTMLElement} element
   * @param {import("./types.js").Scene} scene
   */
  constructor(element, scene) {
    this.element = element;
    this.scene = scene;
    this.#patches = new Patches(scene.display);
    element.replaceChildren(this.#patches.canvas);
  }

  /** @param {number} pixelsPerDeg CSS pixels. */
  scale(pixelsPerDeg) {
    this.#pixelsPerDeg = pixelsPerDeg;
    this.element.style.setProperty("--deg", `${pixelsPerDeg}px`);
  }

  /**
   * The layer for a context. Making one takes several frames, so `present` does it before it starts the clock.
   * @param {Showing["context"]} context
   */
  #layer(context) {
    if (!context) return undefined;
    const layer =
      context === "crowd"
        ? (this.#contexts.crowd ??= new Crowd(this.scene))
        : (this.#contexts.surround ??= new Surround(this.scene));
    if (!layer.canvas.isConnected) this.element.prepend(layer.canvas);
    return layer;
  }

  /**
   * @param {Showing} showing
   * @param {number} frame
   */
  draw(showing, frame) {
    this.#layer(showing.context)?.draw(frame, showing.context_direction);
    this.#patches.draw(showing.patches[frame], showing.frequency);
  }

  clear() {
    for (const layer of [this.#patches, ...Object.values(this.#contexts)]) layer.clear();
  }

  /**
   * Shows one trial. The clock picks each frame, so the trial lasts as long at any refresh rate.
   * @param {Showing} showing
   */
  async present(showing) {
    const cropping = this.#cropping(showing);
    // The first refresh after slow work carries a stale time.
    await nextRefresh();
    const onset = await nextRefresh();
    let [now, last, drawn] = [onset, -1, 0];
    for (let frame = 0; frame < this.scene.n_frames; frame = frameAt(now - onset, this.scene)) {
      if (frame > last) {
        this.draw(showing, frame);
        [last, drawn] = [frame, drawn + 1];
      }
      now = await nextRefresh();
    }
    this.clear();
    return { shown_ms: Math.round(now - onset), dropped_frames: this.scene.n_frames - drawn, ...cropping };
  }

  /**
   * The patches that come within two sigmas of the stage's edge, and the share of the context beyond it.
   * @param {Showing} showing
   */
  #cropping(showing) {
    const halfWidth = this.element.clientWidth / this.#pixelsPerDeg / 2;
    const halfHeight = this.element.clientHeight / this.#pixelsPerDeg / 2;
    const beyond = (/** @type {number[][]} */ points, margin = 0) =>
      points.filter(([x, y]) => Math.abs(x) + margin > halfWidth || Math.abs(y) + margin > halfHeight).length;
    const layer = this.#layer(showing.context);
    const key = `${showing.context} ${halfWidth} ${halfHeight}`;
    if (layer && !this.#croppedShares.has(key)) {
      const points = [...layer.points()];
      this.#croppedShares.set(key, Math.round((1000 * beyond(points)) / points.length) / 1000);
    }
    return {
      cropped_patches: beyond(showing.patches.flat(), 2 * this.scene.display.patch_sd_deg),
      cropped_context: this.#croppedShares.get(key) ?? 0,
    };
  }
}
