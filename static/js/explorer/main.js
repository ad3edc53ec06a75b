// The explorer's page.

import { messageOf } from "../lib/api.js";
import { find, offerCopy } from "../lib/dom.js";
import { prefersReducedMotion } from "../lib/pause.js";
import { Player } from "../player.js";
import { axisSliders, describe, describeBriefly, restore } from "./address.js";
import { offerDownload } from "./download.js";
import { Mixer } from "./mixer.js";

// Safari refuses more than 100 changes of the address in 10 seconds.
const ADDRESS_DELAY_MS = 150;
const GLIDE_MS = 700;
const SURPRISE = { axes: 4, alpha: 3.5 };
const TONED_DOWN = "Together these sliders would stop the walker, so they are toned down.";

const form = find("#state", HTMLFormElement);
const canvas = find("#walker-view", HTMLCanvasElement);
const pause = find("#pause", HTMLButtonElement);
const link = find("#link", HTMLInputElement);
const sliders = axisSliders(form);
/** @param {string} name */
const input = (name) => find(`[name=${name}]`, HTMLInputElement, form);
/** @param {string} name */
const number = (name) => input(name).valueAsNumber;
/** @param {string} selector */
const buttons = (selector) => [...document.querySelectorAll("button")].filter((each) => each.matches(selector));

const opened = new URLSearchParams(location.search);
const missing = restore(form, opened);
const player = new Player(canvas, { turnable: true, tiltable: true });
const traits = sliders.flatMap(({ dataset }) => (dataset.kind === "trait" ? (dataset.axis ?? []) : []));
const mixer = new Mixer(player, traits);
let problem = missing.length ? `This set has no ${missing.join(", ")}.` : "";
let share = 1;
let loading = 0;
let addressTimer = 0;
let glideFrame = 0;

/** @param {HTMLInputElement} slider */
function showValue(slider) {
  const { axis, unit, low, high } = slider.dataset;
  const value = slider.valueAsNumber;
  const sign = value < 0 ? "−" : axis && value > 0 ? "+" : "";
  const text = sign + (axis ? Math.abs(value).toFixed(1) : `${Math.abs(value)}${unit}`);
  const end = value && (value < 0 ? low : high);
  find(".value", HTMLElement, slider.parentElement ?? form).textContent = text;
  slider.setAttribute("aria-valuetext", end ? `${text}, ${end}` : text);
  if (axis) slider.style.setProperty("--at", `${50 + (50 * value) / Number(slider.max)}%`);
}

/** @param {URLSearchParams} query */
function withPhase(query) {
  if (player.options.paused) query.set("phase", player.phase.toFixed(4));
  return query;
}

/** A phase in the address means that the walker is paused there. */
function writeAddress() {
  const query = String(withPhase(describeBriefly(form))).replaceAll("%3A", ":");
  history.replaceState(history.state, "", `?${query}`);
  link.value = location.href;
}

/** Shows what the controls say, without any request. */
function draw(dragged = false) {
  const [speed, dotSize, fieldMm] = ["speed", "dot_size", "field_mm"].map(number);
  player.set({ speed, dotSize, fieldMm, lines: input("lines").checked });
  // A slow drag turns by fractions of a degree, which the sliders' whole degrees must not undo.
  const [azimuth, elevation] = ["view", "elevation"].map(number);
  if (!dragged) player.set({ azimuth, elevation });
  share = mixer.mix(
    sliders.map(({ dataset, valueAsNumber }) => [dataset.axis ?? "", valueAsNumber]),
    number("mask"),
  );
  for (const each of form.querySelectorAll("input")) if (each.type === "range") showValue(each);
  for (const button of buttons("[data-view]")) {
    button.setAttribute("aria-pressed", String(Number(button.dataset.view) === azimuth && elevation === 0));
  }
  const stepsAMinute = Math.round(120 * player.frequency * speed);
  find("#cadence", HTMLElement).textContent = stepsAMinute ? `${stepsAMinute} steps a minute` : "";
  pause.textContent = player.options.paused ? "Play" : "Pause";
  const notice = find("#problem", HTMLElement);
  const message = problem || (share < 1 ? TONED_DOWN : "");
  if (notice.textContent !== message) notice.textContent = message;
}

function changed(dragged = false) {
  draw(dragged);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, ADDRESS_DELAY_MS);
}

async function load() {
  canvas.setAttribute("aria-busy", String(++loading > 0));
  try {
    await mixer.load(describe(form));
  } catch (error) {
    problem = messageOf(error);
  }
  canvas.setAttribute("aria-busy", String(--loading > 0));
  draw();
}

function reload() {
  problem = "";
  changed();
  load();
}

/** @param {number[]} targets One value an axis slider. */
function glideTo(targets) {
  const starts = sliders.map((slider) => slider.valueAsNumber);
  const began = performance.now();
  const move = () => {
    const time = prefersReducedMotion() ? 1 : Math.min(1, (performance.now() - began) / GLIDE_MS);
    const eased = 1 - (1 - time) ** 3;
    sliders.forEach((slider, i) => (slider.valueAsNumber = starts[i] + eased * (targets[i] - starts[i])));
    changed();
    if (time < 1) glideFrame = requestAnimationFrame(move);
  };
  cancelAnimationFrame(glideFrame);
  move();
}

addEventListener("online", reload);
form.addEventListener("input", ({ target }) => {
  cancelAnimationFrame(glideFrame);
  if (target instanceof HTMLInputElement && target.type === "range") changed();
  else if (input("seed").validity.valid) reload();
});
input("seed").addEventListener("change", () => {
  if (input("seed").validity.valid) return;
  input("seed").value = input("seed").defaultValue;
  reload();
});
form.addEventListener("dblclick", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.type !== "range") return;
  target.value = target.defaultValue;
  changed();
});

canvas.addEventListener("turn", () => {
  input("view").valueAsNumber = player.options.azimuth;
  input("elevation").valueAsNumber = player.options.elevation;
  changed(true);
});
for (const button of buttons("[data-view]")) {
  button.addEventListener("click", () => {
    [input("view").value, input("elevation").value] = [button.dataset.view ?? "", "0"];
    changed();
  });
}
for (const button of buttons("[data-step]")) {
  button.addEventListener("click", () => {
    player.step(Number(button.dataset.step));
    changed();
  });
}
pause.addEventListener("click", () => {
  player.set({ paused: !player.options.paused });
  changed();
});

find("#surprise", HTMLButtonElement).addEventListener("click", () => {
  const visible = sliders.filter((slider) => !slider.closest("details:not([open])"));
  const shuffled = visible.map((slider) => ({ slider, key: Math.random() })).sort((a, b) => a.key - b.key);
  const chosen = shuffled.slice(0, SURPRISE.axes).map(({ slider }) => slider);
  const far = () => (Math.random() < 0.5 ? -1 : 1) * SURPRISE.alpha * (0.4 + 0.6 * Math.random());
  glideTo(sliders.map((slider) => (chosen.includes(slider) ? far() : 0)));
});
find("#start-over", HTMLButtonElement).addEventListener("click", () => {
  cancelAnimationFrame(glideFrame);
  form.reset();
  reload();
});
find("#shuffle", HTMLButtonElement).addEventListener("click", () => {
  input("seed").valueAsNumber = Math.floor(Math.random() * 100_000);
  // Otherwise the button would seem to do nothing.
  if (!describe(form).has("scramble") && !number("mask")) input("scramble").checked = true;
  reload();
});

const copy = find("#copy", HTMLButtonElement);
copy.addEventListener("click", writeAddress);
offerCopy(copy, link);
offerDownload(find("#download", HTMLFormElement), () => withPhase(describe(form, share)));

const phase = Number.parseFloat(opened.get("phase") ?? "");
player.set({ paused: Number.isFinite(phase) || prefersReducedMotion() });
player.phase = Number.isFinite(phase) ? phase : 0;
link.value = location.href;
draw();
load();
