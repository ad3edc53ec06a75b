// The form lab's task: a cross, one second of the stimulus, and its direction. The server decides every trial.

import { Stage } from "../lab/stage.js";
import { MOTIONS } from "../lab/wording.js";
import { find } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";
import { ResponseClock } from "../lib/response-clock.js";
import { choose } from "../runner/buttons.js";
import { calibrate } from "../runner/calibration.js";
import { screenNamed, showInterlude, showScreen } from "../runner/screens.js";

/** @typedef {import("../runner/run.js").Run} Run */

const CROSS_MS = 400;
const FIGURE_DEG = 14;
const KEYS = ["ArrowLeft", "ArrowRight"];

const explanation = find("#form-explanation", HTMLTemplateElement, screenNamed("form")).content;
const [cross, answers] = [find("#cross", HTMLElement), find("#answers", HTMLElement)];
const buttons = [...answers.querySelectorAll("button")];
const clock = new ResponseClock();

/** @type {ReturnType<typeof setUp> | undefined} */
let ready;
/** @type {import("../lab/types.js").Showing[]} */
let upcoming = [];
/** @type {number | undefined} The trial before which the last interlude was shown. */
let restedAt;
let interrupted = false;

/** @param {Run} run */
async function setUp(run) {
  const { experiment, scene } = /** @type {any} */ (run.part);
  for (const part of explanation.querySelectorAll("[data-when]")) {
    if (![experiment, scene.stimulus].includes(part.getAttribute("data-when"))) part.remove();
  }
  // The top of a square that turns clockwise moves to the right.
  const values = scene.stimulus === "square" ? [2, 1] : [1, 2];
  const [left, right] = values.map((value) => MOTIONS[scene.directions[value - 1]]);
  [buttons[0].textContent, buttons[1].textContent] = [`← ${left}`, `${right} →`];
  const pixelsPerDeg = await calibrate(run, experiment === "images" ? FIGURE_DEG : scene.display.surround_deg);
  return { stage: new Stage(find("#stage", HTMLElement), scene), values, pixelsPerDeg };
}

/** @param {Run} run @param {AbortSignal} signal */
async function rest({ session, position, length }, signal) {
  let heading = interrupted ? _("Paused") : _("Time for a break");
  if (restedAt === undefined) heading = position ? _("Welcome back") : _("Which way does it move?");
  const progress = _("{n} of {total} trials done", { n: position, total: length });
  await showInterlude({ progress, heading, instructions: session.instructions_html, next: explanation.cloneNode(true) }, signal);
  restedAt = position;
  // The whole screen crops less. Where that is not allowed, the trials record what was cropped.
  if (document.fullscreenEnabled) await document.documentElement.requestFullscreen().catch(() => {});
}

/** @type {import("../runner/main.js").Task["ask"]} */
export async function ask(run, signal) {
  answers.hidden = true;
  const { stage, values, pixelsPerDeg } = await (ready ??= setUp(run));
  const due = () => upcoming.find(({ number }) => number === run.position);
  if (!due()) upcoming = await run.upcoming();
  const showing = due();
  if (!showing) await run.catchUp();
  if (!showing || signal.aborted) return null;
  showScreen("form");
  if (interrupted || restedAt === undefined || (showing.starts_block && restedAt !== run.position)) await rest(run, signal);

  const scale = pixelsPerDeg();
  stage.scale(scale);
  clock.start();
  interrupted = true;
  await new Promise((resolve) => clock.after(CROSS_MS, signal, () => resolve(null)));
  cross.hidden = true;
  const shown = await stage.present(showing);
  cross.hidden = false;
  // Nobody can answer a trial that ran behind another tab.
  if (clock.hiddenMs > 0 || signal.aborted) return null;
  clock.start();
  answers.hidden = false;
  const value = values[await choose(buttons, ({ key }) => KEYS.indexOf(key), signal)];
  answers.hidden = true;
  interrupted = !value; // The third button asks for a break.
  return value ? { value, ...clock.read(), details: { ...shown, pixels_per_deg: Number(scale.toFixed(2)) } } : null;
}
