// The explorer's page.

import { endsOf, signed, valueAt } from "../axis-viewer.js";
import { messageOf } from "../lib/api.js";
import { find, offerCopy } from "../lib/dom.js";
import { _, keepLanguage, ngettext, number as inWords } from "../lib/i18n.js";
import { prefersReducedMotion } from "../lib/pause.js";
import { axisSliders, describe, describeBriefly, restore } from "./address.js";
import { offerDownload } from "./download.js";
import { Mixer } from "./mixer.js";
import { canvas, player } from "./opening.js";

// Safari refuses more than 100 changes of the address in 10 seconds.
const ADDRESS_DELAY_MS = 150;
const GLIDE_MS = 700;
const SURPRISE = { axes: 4, alpha: 3.5 };
// As in gait/projection.py: the highest dot that the usual field holds, and the least width of any field.
const [USUAL_TOP_MM, FIELD_WIDTH] = [2024, 0.6];
const MASK_WIDTH_MM = 2600;
const NAMED_LEAKS = 3;

const form = find("#state", HTMLFormElement);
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
const named = sliders.flatMap(({ dataset }) => (dataset.kind === "eigenwalker" ? [] : (dataset.axis ?? [])));
const mixer = new Mixer(player, named);
let problem = missing.length ? _("This set has no {names}.", { names: missing.join(", ") }) : "";
let loading = 0;
let addressTimer = 0;
let glideFrame = 0;

/** The sliders' values, toned down together to the `share` that the walker can take. @param {string} [without] */
function shownAlphas(without) {
  /** @type {import("./mixer.js").Alphas} */
  const asked = sliders.flatMap(({ dataset: { axis }, valueAsNumber }) => (axis && axis !== without && valueAsNumber ? [[axis, valueAsNumber]] : []));
  const share = mixer.share(asked);
  return { share, alphas: /** @type {typeof asked} */ (asked.map(([name, alpha]) => [name, share * alpha])) };
}

/** The chosen field, widened as much as the tallest of these walkers needs. @param {import("./mixer.js").Alphas[]} walkers */
const fieldFor = (...walkers) => number("field_mm") * Math.max(1, ...walkers.map((each) => mixer.top(each) / USUAL_TOP_MM));

/** @type {import("./download.js").Shown} */
function orderFor(swept, aspect) {
  const query = withPhase(describe(form));
  const { alphas } = shownAlphas(swept);
  query.delete("shift");
  for (const [name, alpha] of alphas) query.append("shift", `${name}:${alpha.toFixed(3)}`);
  const step = mixer.step(swept);
  const ends = step && !step.refusal ? Object.values(endsOf(step)).map((end) => end * mixer.share([[swept, end]], alphas)) : [];
  for (const end of ends) query.append("sweep", end.toFixed(3));
  let field = fieldFor(alphas, ...ends.map((end) => /** @type {typeof alphas} */ ([...alphas, [swept, end]])));
  if (number("mask")) {
    // A narrower picture must not lose mask dots that the page shows.
    const widthShown = player.options.fieldMm * Math.max(FIELD_WIDTH, canvas.clientWidth / canvas.clientHeight);
    field = Math.max(field, Math.min(widthShown, MASK_WIDTH_MM) / Math.max(FIELD_WIDTH, aspect));
  }
  query.set("field_mm", field.toFixed());
  return query;
}

/** @param {HTMLInputElement} slider */
function showValue(slider) {
  const { axis, unit, low, high, values } = slider.dataset;
  const [value, min, max] = [slider.valueAsNumber, Number(slider.min), Number(slider.max)];
  const text = axis ? signed(value) : `${inWords(value)}${unit}`;
  const end = value && (value < 0 ? low : high);
  const own = axis && values && valueAt(JSON.parse(values), value * (mixer.step(axis)?.left ?? 1));
  find(".value", HTMLElement, slider.parentElement ?? form).textContent = own ? `${own} · ${text}` : text;
  slider.setAttribute("aria-valuetext", [text, end, own].filter(Boolean).join(", "));
  slider.style.setProperty("--at", String((value - min) / (max - min)));
  slider.style.setProperty("--average", String(min / (min - max)));
}

/** What holding has done to a slider. @param {HTMLInputElement} slider */
function showStep(slider) {
  const step = mixer.step(slider.dataset.axis ?? "");
  if (!step) return;
  const { refusal, left, leaks = [] } = step;
  slider.disabled = Boolean(refusal);
  if (refusal) slider.value = "0";
  else [slider.min, slider.max] = step.alpha_range.map(String);
  const [percent, measures] = [Math.round(100 * (left ?? 1)), leaks.slice(0, NAMED_LEAKS).map(({ label }) => label)];
  const rest = measures.length ? _("{percent}% is left. It still changes: {measures}.", { percent, measures }) : _("{percent}% is left.", { percent });
  find(".held", HTMLElement, slider.parentElement ?? form).textContent = refusal ?? (left === undefined ? "" : rest);
}

/** @param {URLSearchParams} query */
function withPhase(query) {
  if (player.options.paused) query.set("phase", player.phase.toFixed(4));
  return query;
}

/** A phase in the address means that the walker is paused there. */
function writeAddress() {
  const query = String(withPhase(describeBriefly(form))).replaceAll("%3A", ":");
  history.replaceState(history.state, "", keepLanguage(`?${query}`));
  showLink();
}

/** Whoever gets the link reads it in their own language. */
function showLink() {
  link.value = location.href.replace(/&lang=[^&]*|\blang=[^&]*&?/, "");
}

/** Shows what the controls say, without any request. */
function draw(dragged = false) {
  const [speed, dotSize] = ["speed", "dot_size"].map(number);
  const { alphas, share } = shownAlphas();
  player.set({ speed, dotSize, fieldMm: fieldFor(alphas), lines: input("lines").checked });
  // A slow drag turns by fractions of a degree, which the sliders' whole degrees must not undo.
  const [azimuth, elevation] = ["view", "elevation"].map(number);
  if (!dragged) player.set({ azimuth, elevation });
  mixer.mix(alphas, number("mask"));
  for (const each of form.querySelectorAll("input")) if (each.type === "range") showValue(each);
  for (const button of buttons("[data-view]")) {
    button.setAttribute("aria-pressed", String(Number(button.dataset.view) === azimuth && elevation === 0));
  }
  const stepsAMinute = Math.round(120 * player.frequency * speed);
  find("#cadence", HTMLElement).textContent = stepsAMinute ? ngettext("{n} step a minute", "{n} steps a minute", stepsAMinute) : "";
  pause.textContent = player.options.paused ? _("Play") : _("Pause");
  const notice = find("#problem", HTMLElement);
  const message = problem || (share < 1 ? _("Further on a swing would reverse or the walker would stop, so the sliders are toned down.") : "");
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
    sliders.forEach(showStep);
  } catch (error) {
    problem = messageOf(error);
  }
  canvas.setAttribute("aria-busy", String(--loading > 0));
  if (describe(form).has("hold")) changed();
  else draw();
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
  const visible = sliders.filter((slider) => !slider.disabled && !slider.closest("details:not([open])"));
  const shuffled = visible.map((slider) => ({ slider, key: Math.random() })).sort((a, b) => a.key - b.key);
  const chosen = shuffled.slice(0, SURPRISE.axes).map(({ slider }) => slider);
  /** @param {HTMLInputElement} slider */
  const far = ({ min, max }) =>
    endsOf({ alpha_range: [Number(min), Number(max)] }, SURPRISE.alpha)[Math.random() < 0.5 ? "low" : "high"] * (0.4 + 0.6 * Math.random());
  glideTo(sliders.map((slider) => (chosen.includes(slider) ? far(slider) : 0)));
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
offerDownload(find("#download", HTMLFormElement), orderFor);

const phase = Number.parseFloat(opened.get("phase") ?? "");
if (Number.isFinite(phase)) {
  player.set({ paused: true });
  player.phase = phase;
}
showLink();
draw();
load();
