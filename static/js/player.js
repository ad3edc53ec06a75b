/**
 * Eigenwalker's point-light player: it interpolates, projects and draws clips on a canvas.
 * This module imports nothing, so any page can use it.
 *
 * @typedef {object} Clip One gait cycle at evenly spaced phases.
 * @property {number} frequency_hz
 * @property {number[][][]} frames [frame][point][x, y, z] in mm: +x forwards, +y to the walker's left, +z up.
 *   The first 15 points are the joints; any others are plain dots.
 *
 * @typedef {typeof DEFAULTS} Options
 */

export const DEFAULTS = {
  /** Degrees. 0 is frontal; at 90 the walker faces right. */
  azimuth: 0,
  /** Degrees that the eye is above the horizontal. */
  elevation: 0,
  lines: false,
  /** A dot's diameter in millimetres. */
  dotSize: 40,
  /** Millimetres that the canvas spans from top to bottom. It is fixed, so that body size shows. */
  fieldMm: 2300,
  speed: 1,
  paused: false,
  color: "#fff",
  background: "#000",
  /** One number from 0 to 1 a joint, drawn as a halo. */
  emphasis: /** @type {ArrayLike<number> | null} */ (null),
  emphasisColor: "#ffb347",
  /** Dragging and the arrow keys turn the walker, and the canvas fires "turn". */
  turnable: false,
  /** Turning changes the elevation too. A finger on the canvas then no longer scrolls the page. */
  tiltable: false,
};

// prettier-ignore
const BONES = [0,1, 1,8, 1,2, 2,3, 3,4, 1,5, 5,6, 6,7, 8,9, 9,10, 10,11, 8,12, 12,13, 13,14];
const JOINTS = 15;
// The eye is level with this share of the field above the floor, and the field is at least this wide.
const EYE_HEIGHT = 0.42;
const FIELD_WIDTH = 0.6;
const LINE_WIDTH = 0.25;
const LINE_OPACITY = 0.5;
const UNDERLAY_OPACITY = 0.4;
const STEPS_PER_CYCLE = 32;
const DEGREES_PER_PIXEL = 0.5;
/** @type {Record<string, [number, number] | undefined>} */
const KEY_TURNS = { ArrowLeft: [-5, 0], ArrowRight: [5, 0], ArrowUp: [0, -5], ArrowDown: [0, 5] };
const RADIANS = Math.PI / 180;

/** One animation loop serves every player, and stops when none has anything to draw. */
const awake = /** @type {Set<(now: number) => boolean>} */ (new Set());
let looping = false;

/** @param {number} now */
function loop(now) {
  looping = false;
  for (const tick of awake) if (!tick(now)) awake.delete(tick);
  if (awake.size) requestFrame();
}

function requestFrame() {
  if (!looping) requestAnimationFrame(loop);
  looping = true;
}

/** @param {number} value @param {number} period */
const wrap = (value, period) => ((value % period) + period) % period;

/** @param {Clip} clip */
function checkClip(clip) {
  if (!Number.isFinite(clip?.frequency_hz) || clip.frames?.[0]?.[0]?.length !== 3) {
    throw new TypeError("A clip needs frequency_hz and frames[frame][point] = [x, y, z].");
  }
}

/**
 * Adds `weight` times the clip's pose at `phase` to `pose`.
 * @param {Float64Array} pose @param {Clip} clip @param {number} phase @param {number} weight
 */
function addPose(pose, { frames }, phase, weight) {
  const position = phase * frames.length;
  const index = Math.floor(position);
  const before = frames[index % frames.length];
  const after = frames[(index + 1) % frames.length];
  const late = (position - index) * weight;
  const early = weight - late;
  for (let point = 0; point < before.length; point++) {
    for (let axis = 0; axis < 3; axis++) {
      pose[3 * point + axis] += early * before[point][axis] + late * after[point][axis];
    }
  }
}

export class Player {
  #canvas;
  #context;
  #options = { ...DEFAULTS };
  /** @type {Clip | null} */ #base = null;
  /** @type {Clip | null} */ #underlay = null;
  /** @type {readonly Clip[]} */ #steps = [];
  /** @type {number[]} */ #weights = [];
  #pose = new Float64Array(3 * JOINTS);
  #phase = 0;
  /** When the phase was last advanced; NaN until the next frame starts the clock. */
  #time = NaN;
  #onScreen = true;
  /** @type {((time: number) => void)[]} */ #awaitingFrame = [];
  /** @type {ResizeObserverEntry | null} */ #box = null;
  #observers;
  #listeners = new AbortController();

  /** @param {HTMLCanvasElement} canvas Size it with CSS. @param {Partial<Options>} [options] */
  constructor(canvas, options = {}) {
    this.#canvas = canvas;
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    // Otherwise a canvas without a CSS size would grow each time its pixels are multiplied.
    canvas.style.contain = "size";
    const ownSize = canvas.style.getPropertyValue("contain-intrinsic-size") || `${canvas.width}px ${canvas.height}px`;
    canvas.style.setProperty("contain-intrinsic-size", ownSize);
    if (getComputedStyle(canvas).aspectRatio.startsWith("auto")) {
      canvas.style.aspectRatio = `${canvas.width} / ${canvas.height}`;
    }

    const size = new ResizeObserver((entries) => {
      this.#box = entries[entries.length - 1];
      this.#draw();
    });
    const visibility = new IntersectionObserver((entries) => {
      this.#onScreen = entries[entries.length - 1].isIntersecting;
      this.#wake();
    });
    this.#observers = [size, visibility];
    for (const observer of this.#observers) observer.observe(canvas);
    this.#watchPixelRatio();
    this.#listenForTurns();
    this.set(options);
  }

  /** @returns {Readonly<Options>} */
  get options() {
    return this.#options;
  }

  /** The share of the gait cycle that has passed, from 0 to 1. */
  get phase() {
    return this.#phase;
  }

  set phase(value) {
    this.#phase = wrap(value, 1);
    this.#time = NaN;
    this.#wake();
  }

  /** Gait cycles a second of what is shown, at speed 1. */
  get frequency() {
    let sum = this.#base?.frequency_hz ?? 0;
    for (let i = 0; i < this.#steps.length; i++) sum += this.#weights[i] * this.#steps[i].frequency_hz;
    return sum;
  }

  /**
   * Shows a clip from the next frame on.
   * @param {Clip} clip
   * @param {{phase?: number | "keep", underlay?: Clip | null}} [how] `underlay` is drawn fainter, behind the
   *   clip and at the same phase.
   * @returns {Promise<number>} The time of the first frame, on the clock of `performance.now()`.
   */
  show(clip, { phase = 0, underlay = null } = {}) {
    if (underlay) checkClip(underlay);
    this.blend(clip, [], []);
    this.#underlay = underlay;
    if (phase !== "keep") this.phase = phase;
    return new Promise((resolve) => this.#awaitingFrame.push(resolve));
  }

  /**
   * Shows `base + Σ weights[i] × steps[i]`, frequency included, without a jump in phase.
   * @param {Clip} base @param {readonly Clip[]} steps @param {ArrayLike<number>} weights
   */
  blend(base, steps, weights) {
    [base, ...steps].forEach(checkClip);
    this.#base = base;
    this.#steps = steps;
    this.#weights = steps.map((_, i) => weights[i] ?? 0);
    this.#underlay = null;
    this.#wake();
  }

  /** @param {Partial<Options>} options */
  set(options) {
    for (const [name, value] of Object.entries(options)) {
      if (!(name in DEFAULTS)) {
        throw new TypeError(`The player has no option "${name}", only ${Object.keys(DEFAULTS).join(", ")}.`);
      }
      if (value !== undefined) Object.assign(this.#options, { [name]: value });
    }
    const { paused, turnable, tiltable } = this.#options;
    if (paused) this.#time = NaN;
    if ("turnable" in options || "tiltable" in options) {
      const touchAction = tiltable ? "pinch-zoom" : "pan-y pinch-zoom";
      Object.assign(this.#canvas.style, turnable ? { cursor: "grab", touchAction } : { cursor: "", touchAction: "" });
      if (turnable) this.#canvas.tabIndex = 0;
      else this.#canvas.removeAttribute("tabindex");
    }
    this.#wake();
  }

  /** Pauses, and moves by `count` thirty-seconds of a cycle; backwards if it is negative. */
  step(count = 1) {
    this.set({ paused: true });
    this.phase += count / STEPS_PER_CYCLE;
  }

  /** Leaves only the background. */
  clear() {
    this.#base = this.#underlay = null;
    this.#steps = [];
    this.#time = NaN;
    this.#wake();
  }

  /** Stops for good and lets go of the canvas. */
  destroy() {
    awake.delete(this.#tick);
    for (const observer of this.#observers) observer.disconnect();
    this.#listeners.abort();
  }

  #wake() {
    if (this.#listeners.signal.aborted) return;
    awake.add(this.#tick);
    requestFrame();
  }

  /** Draws one frame, and says whether another is needed. @param {number} now */
  #tick = (now) => {
    const moving = this.#base !== null && !this.#options.paused;
    if (moving) {
      const seconds = (now - this.#time) / 1000 || 0;
      this.#phase = wrap(this.#phase + seconds * this.frequency * this.#options.speed, 1);
      this.#time = now;
    }
    this.#draw();
    while (this.#awaitingFrame.length) this.#awaitingFrame.pop()?.(now);
    return moving && this.#onScreen;
  };

  /** Zooming, or a move to another screen, changes the ratio without changing the CSS size. */
  #watchPixelRatio() {
    const changed = () => {
      this.#watchPixelRatio();
      this.#wake();
    };
    const ratio = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    ratio.addEventListener("change", changed, { once: true, signal: this.#listeners.signal });
  }

  #listenForTurns() {
    const canvas = this.#canvas;
    const until = { signal: this.#listeners.signal };
    /** @type {PointerEvent | null} */
    let last = null;
    /** @param {PointerEvent} event */
    const grab = (event) => {
      if (!this.#options.turnable || !event.isPrimary || event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      last = event;
    };
    /** @param {PointerEvent} event */
    const drag = (event) => {
      if (event.pointerId !== last?.pointerId) return;
      this.#turn((event.clientX - last.clientX) * DEGREES_PER_PIXEL, (event.clientY - last.clientY) * DEGREES_PER_PIXEL);
      last = event;
    };
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      const turn = KEY_TURNS[event.key];
      if (!turn || !this.#options.turnable || event.altKey || event.ctrlKey || event.metaKey) return;
      if (turn[1] && !this.#options.tiltable) return;
      event.preventDefault();
      this.#turn(...turn);
    };
    canvas.addEventListener("pointerdown", grab, until);
    canvas.addEventListener("pointermove", drag, until);
    for (const end of ["pointerup", "pointercancel"]) canvas.addEventListener(end, () => (last = null), until);
    canvas.addEventListener("keydown", press, until);
  }

  /** @param {number} right @param {number} down Degrees. */
  #turn(right, down) {
    const options = this.#options;
    const azimuth = wrap(options.azimuth + right + 180, 360) - 180;
    const elevation = Math.max(-90, Math.min(90, options.elevation + (options.tiltable ? down : 0)));
    this.set({ azimuth, elevation });
    this.#canvas.dispatchEvent(new CustomEvent("turn", { detail: { azimuth, elevation } }));
  }

  /** Gives the canvas one pixel for each pixel of the screen. @param {ResizeObserverEntry} box */
  #fit({ contentRect, devicePixelContentBoxSize }) {
    let width = Math.round(contentRect.width * devicePixelRatio);
    let height = Math.round(contentRect.height * devicePixelRatio);
    // The browser's own count knows how the edges snap, but Safari has none and it can lag behind a zoom.
    const exact = devicePixelContentBoxSize?.[0];
    if (exact && Math.abs(exact.inlineSize - width) <= 1 && Math.abs(exact.blockSize - height) <= 1) {
      width = exact.inlineSize;
      height = exact.blockSize;
    }
    if (!width || !height) return;
    if (this.#canvas.width !== width) this.#canvas.width = width;
    if (this.#canvas.height !== height) this.#canvas.height = height;
  }

  #draw() {
    if (this.#box) this.#fit(this.#box);
    const context = this.#context;
    const { width, height } = this.#canvas;
    context.globalAlpha = 1;
    context.clearRect(0, 0, width, height);
    context.fillStyle = this.#options.background;
    context.fillRect(0, 0, width, height);
    if (!this.#base) return;

    const scale = Math.min(height, width / FIELD_WIDTH) / this.#options.fieldMm;
    const radius = (this.#options.dotSize * scale) / 2;
    if (this.#underlay) {
      const points = this.#startPose(this.#underlay);
      this.#project(points, scale);
      this.#drawPoints(points, 1.6 * radius, UNDERLAY_OPACITY);
    }
    const points = this.#startPose(this.#base);
    for (let i = 0; i < this.#steps.length; i++) {
      if (this.#weights[i]) addPose(this.#pose, this.#steps[i], this.#phase, this.#weights[i]);
    }
    this.#project(points, scale);
    this.#drawEmphasis(radius);
    this.#drawPoints(points, radius, 1);
  }

  /** Puts the clip's current pose into the buffer, and returns its number of points. @param {Clip} clip */
  #startPose(clip) {
    const points = clip.frames[0].length;
    if (this.#pose.length < 3 * points) this.#pose = new Float64Array(3 * points);
    addPose(this.#pose.fill(0), clip, this.#phase, 1);
    return points;
  }

  /** Overwrites each point's x and y with its canvas position. @param {number} points @param {number} scale */
  #project(points, scale) {
    const pose = this.#pose;
    const { azimuth, elevation, fieldMm } = this.#options;
    const sinTurn = Math.sin(azimuth * RADIANS);
    const cosTurn = Math.cos(azimuth * RADIANS);
    const sinTilt = Math.sin(elevation * RADIANS);
    const cosTilt = Math.cos(elevation * RADIANS);
    for (let i = 0; i < 3 * points; i += 3) {
      const right = pose[i] * sinTurn + pose[i + 1] * cosTurn;
      const near = pose[i] * cosTurn - pose[i + 1] * sinTurn;
      const up = (pose[i + 2] - EYE_HEIGHT * fieldMm) * cosTilt - near * sinTilt;
      pose[i] = this.#canvas.width / 2 + right * scale;
      pose[i + 1] = this.#canvas.height / 2 - up * scale;
    }
  }

  /** @param {number} radius */
  #drawEmphasis(radius) {
    const { emphasis, emphasisColor } = this.#options;
    this.#context.fillStyle = emphasisColor;
    for (let joint = 0; emphasis && joint < emphasis.length; joint++) {
      const share = Math.max(0, Math.min(1, emphasis[joint]));
      this.#context.globalAlpha = 0.85 * Math.sqrt(share);
      this.#drawDot(joint, radius * (1 + 3 * share));
    }
  }

  /** @param {number} points @param {number} radius @param {number} opacity */
  #drawPoints(points, radius, opacity) {
    const context = this.#context;
    const pose = this.#pose;
    context.fillStyle = context.strokeStyle = this.#options.color;
    if (this.#options.lines && points >= JOINTS) {
      context.globalAlpha = opacity * LINE_OPACITY;
      context.lineWidth = 2 * radius * LINE_WIDTH;
      context.beginPath();
      for (let i = 0; i < BONES.length; i += 2) {
        context.moveTo(pose[3 * BONES[i]], pose[3 * BONES[i] + 1]);
        context.lineTo(pose[3 * BONES[i + 1]], pose[3 * BONES[i + 1] + 1]);
      }
      context.stroke();
    }
    context.globalAlpha = opacity;
    for (let point = 0; point < points; point++) this.#drawDot(point, radius);
  }

  /** @param {number} point @param {number} radius */
  #drawDot(point, radius) {
    this.#context.beginPath();
    this.#context.arc(this.#pose[3 * point], this.#pose[3 * point + 1], Math.max(0, radius), 0, 2 * Math.PI);
    this.#context.fill();
  }
}
