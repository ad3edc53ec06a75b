// A jsPsych 8 plugin that shows a point-light walker until a key or a button is pressed.

import { Player } from "./player.js";

// jsPsych's ParameterType, so that this works whether jsPsych came as a script or as a module.
const TYPES = { BOOL: 0, STRING: 1, INT: 2, FLOAT: 3, KEYS: 6, HTML_STRING: 8, OBJECT: 12, COMPLEX: 13 };
const BUSY = [429, 503];
const ATTEMPTS = 15;
const PAUSE_MS = 5000;

/** @type {Map<string, any>} By address. */
const clips = new Map();

/** A whole class may ask at once, so a busy site is asked again. @param {string} address */
async function load(address) {
  for (let attempt = 1; !clips.has(address); attempt++) {
    const reply = await fetch(address);
    if (reply.ok) clips.set(address, await reply.json());
    else if (BUSY.includes(reply.status) && attempt < ATTEMPTS) await new Promise((go) => setTimeout(go, PAUSE_MS));
    else throw new Error(`${address} answered ${reply.status}: ${await reply.text()}`);
  }
  return clips.get(address);
}

/** @param {string} tag @param {object} properties */
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export default class WalkerPlugin {
  static info = {
    name: "eigenwalker",
    version: "1.0.0",
    parameters: {
      /** The address of a clip: a walker's frames, or a render in the JSON format. */
      stimulus: { type: TYPES.STRING, default: undefined },
      choices: { type: TYPES.KEYS, default: "ALL_KEYS" },
      /** With labels here, people answer by button and not by key. */
      buttons: { type: TYPES.STRING, array: true, default: [] },
      prompt: { type: TYPES.HTML_STRING, default: null },
      stimulus_duration: { type: TYPES.INT, default: null },
      trial_duration: { type: TYPES.INT, default: null },
      response_ends_trial: { type: TYPES.BOOL, default: true },
      width: { type: TYPES.INT, default: 300 },
      height: { type: TYPES.INT, default: 450 },
      /** The player's options, such as `azimuth`. They override a render's own view. */
      player: { type: TYPES.OBJECT, default: {} },
    },
    data: {
      stimulus: { type: TYPES.STRING },
      /** The key, or the button's position from 0. */
      response: { type: TYPES.COMPLEX },
      /** Milliseconds from the walker's first frame. */
      rt: { type: TYPES.INT },
      azimuth: { type: TYPES.FLOAT },
    },
  };

  /** Fetches clips beforehand, so that no trial waits for the network. @param {string[]} addresses */
  static async preload(addresses) {
    for (const address of addresses) await load(address);
  }

  /** @param {any} jsPsych */
  constructor(jsPsych) {
    this.jsPsych = jsPsych;
  }

  /** @param {HTMLElement} display @param {any} trial @param {() => void} onLoad */
  async trial(display, trial, onLoad) {
    const { pluginAPI } = this.jsPsych;
    const clip = await load(trial.stimulus);
    const canvas = /** @type {HTMLCanvasElement} */ (element("canvas", { width: trial.width, height: trial.height }));
    /** @type {HTMLElement[]} */
    const buttons = trial.buttons.map((/** @type {string} */ textContent) =>
      element("button", { className: "jspsych-btn", textContent }),
    );
    const row = element("div", { className: "jspsych-btn-group-flex" });
    row.append(...buttons);
    display.append(canvas, row, document.createRange().createContextualFragment(trial.prompt ?? ""));
    const { view: azimuth, elevation, field_mm: fieldMm } = clip.camera ?? {};
    const player = new Player(canvas, { azimuth, elevation, fieldMm, ...trial.player });
    onLoad();

    const onset = await player.show(clip);
    /** @type {{stimulus: string, azimuth: number, response: string | number | null, rt: number | null}} */
    const data = { stimulus: trial.stimulus, azimuth: player.options.azimuth, response: null, rt: null };
    await new Promise((end) => {
      /** @param {string | number} response */
      const respond = (response) => {
        Object.assign(data, { response, rt: Math.round(performance.now() - onset) });
        for (const button of buttons) button.setAttribute("disabled", "");
        if (trial.response_ends_trial) end(null);
      };
      buttons.forEach((button, position) => button.addEventListener("click", () => respond(position)));
      if (!buttons.length && trial.choices !== "NO_KEYS") {
        const callback_function = (/** @type {{key: string}} */ { key }) => respond(key);
        pluginAPI.getKeyboardResponse({ callback_function, valid_responses: trial.choices, allow_held_key: false });
      }
      /** @param {number | null} ms @param {() => void} then */
      const after = (ms, then) => ms !== null && pluginAPI.setTimeout(then, onset + ms - performance.now());
      // A render of a set duration would jump if it started again.
      after(trial.stimulus_duration ?? (clip.loops === false ? 1000 / clip.frequency_hz : null), () => player.clear());
      after(trial.trial_duration, () => end(null));
    });
    pluginAPI.cancelAllKeyboardResponses();
    player.destroy();
    return data;
  }
}
