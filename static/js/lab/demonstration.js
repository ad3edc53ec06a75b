// The public page: an endless trial whose frequency and surroundings the visitor sets.

import { messageOf, request } from "../lib/api.js";
import { find } from "../lib/dom.js";
import { _, number } from "../lib/i18n.js";
import { offerPause } from "../lib/pause.js";
import { Outlines } from "./outlines.js";
import { Stage, frameAt } from "./stage.js";
import { MOTIONS } from "./wording.js";

// The figure keeps its size whatever surrounds it, so lab.css draws the crowd smaller.
const VIEW_DEG = 21;

const controls = find("#controls", HTMLFormElement);
const stageElement = find("#stage", HTMLElement);
const warning = find("#flicker", HTMLDialogElement);
const control = (/** @type {string} */ name) =>
  /** @type {HTMLInputElement} */ (controls.elements.namedItem(name));

/** @type {{stage: Stage, outlines: Outlines, cycles: import("./types.js").Showing[]} | undefined} */
let loaded;
let paused = false;
let elapsedMs = 0;
let drawn = -1;

const frequency = () => 2 ** control("frequency").valueAsNumber;

/** @returns {import("./types.js").Showing["context"]} */
function context() {
  const { value } = control("context");
  if (value === "crowd") return value;
  return value === "surround" && warning.returnValue ? value : null;
}

/** @param {boolean} changed Whether to draw even if the same frame is still due. */
function draw(changed) {
  if (!loaded) return;
  const { stage, outlines, cycles } = loaded;
  const due = frameAt(elapsedMs, stage.scene);
  if (due === drawn && !changed) return;
  drawn = due;
  const frame = due % stage.scene.n_frames;
  const cycle = cycles[Math.floor(due / stage.scene.n_frames) % cycles.length];
  const direction = Number(control("direction").value);
  stage.draw({ ...cycle, frequency: frequency(), context: context(), context_direction: direction }, frame);
  if (!outlines.canvas.hidden) outlines.draw(frame);
}

function update() {
  const text = _("{frequency} cycles a degree", { frequency: number(frequency(), 2) });
  find("#frequency-text", HTMLElement).textContent = text;
  control("frequency").ariaValueText = text;
  find("#context-direction", HTMLElement).hidden = !context();
  if (!loaded) return;
  const { stage, outlines } = loaded;
  const side = Math.min(stageElement.clientWidth, stageElement.clientHeight);
  stage.scale(side / VIEW_DEG);
  outlines.canvas.hidden = !control("reveal").checked;
  stage.clear();
  draw(true);
}

async function load() {
  const stimulus = control("stimulus").value;
  const problem = find("#problem", HTMLElement);
  try {
    const { scene, cycles } = await request(`/api/v1/lab/demonstration/${stimulus}`);
    if (stimulus !== control("stimulus").value) return;
    loaded = { stage: new Stage(stageElement, scene), outlines: new Outlines(scene), cycles };
    stageElement.append(loaded.outlines.canvas);
    for (const label of document.querySelectorAll("[data-direction]")) {
      label.textContent = MOTIONS[scene.directions[Number(label.getAttribute("data-direction"))]];
    }
    problem.textContent = "";
    update();
  } catch (error) {
    problem.textContent = messageOf(error);
  }
}

/**
 * @param {number} now
 * @param {number} before
 */
function tick(now, before = now) {
  if (!paused) elapsedMs += now - before;
  draw(false);
  requestAnimationFrame((next) => tick(next, now));
}

addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.name === "stimulus") load();
  if (control("context").value === "surround" && !warning.returnValue) warning.showModal();
  update();
});
warning.addEventListener("close", () => {
  if (!warning.returnValue) control("context").value = "none";
  update();
});
new ResizeObserver(update).observe(stageElement);
offerPause(find("#pause", HTMLButtonElement), (value) => (paused = value));
requestAnimationFrame(tick);
load();
