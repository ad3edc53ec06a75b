// The form lab's task: a cross, one second of the stimulus, and its direction. The server decides every trial.

import { crowdDeg } from "../lab/crowd.js";
import { example } from "../lab/practice.js";
import { Stage } from "../lab/stage.js";
import { MOTIONS } from "../lab/wording.js";
import { find, say } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";
import { ResponseClock } from "../lib/response-clock.js";
import { choose } from "../runner/buttons.js";
import { showCalibrated } from "../runner/calibration.js";
import { screenNamed, showInterlude } from "../runner/screens.js";

/** @typedef {import("../runner/run.js").Run} Run */

const CROSS_MS = 400;
const FEEDBACK_MS = 1200;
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
/** @type {string | undefined} The place before which the last interlude was shown. */
let restedAt;
let interrupted = false;

/** @param {Run} run */
function setUp(run) {
  const { experiment, scene } = /** @type {any} */ (run.part);
  for (const part of explanation.querySelectorAll("[data-when]")) {
    if (![experiment, scene.stimulus].includes(part.getAttribute("data-when"))) part.remove();
  }
  // The top of a square that turns clockwise moves to the right.
  const values = scene.stimulus === "square" ? [2, 1] : [1, 2];
  const [left, right] = values.map((value) => MOTIONS[scene.directions[value - 1]]);
  [buttons[0].textContent, buttons[1].textContent] = [`← ${left}`, `${right} →`];
  const { surround_deg, crowd_radius_deg } = scene.display;
  const neededDeg = experiment === "images" ? FIGURE_DEG : experiment === "crowd" ? crowdDeg(crowd_radius_deg) : surround_deg;
  const stage = new Stage(find("#stage", HTMLElement), scene);
  return { stage, values, roomPerDeg: () => Math.min(stage.element.clientWidth, stage.element.clientHeight) / neededDeg };
}

/** @param {Run} run @param {boolean} isPractice @param {AbortSignal} signal */
async function rest({ session, place, position, length }, isPractice, signal) {
  let heading = interrupted ? _("Paused") : _("Time for a break");
  if (restedAt === undefined) heading = position ? _("Welcome back") : _("Which way does it move?");
  else if (!position && !interrupted) heading = _("That was the practice");
  const progress = isPractice ? _("Practice") : _("{n} of {total} trials done", { n: position, total: length });
  for (const note of explanation.querySelectorAll("[data-practice]")) note.toggleAttribute("hidden", note.getAttribute("data-practice") !== `${isPractice}`);
  await showInterlude({ progress, heading, instructions: session.instructions_html, next: explanation.cloneNode(true) }, signal);
  restedAt = place;
}

/** @param {Run} run */
async function nextShowing(run) {
  const due = () => upcoming.find(({ number }) => number === run.position);
  if (!due()) upcoming = await run.upcoming();
  if (!due()) await run.catchUp();
  return due();
}

/** @param {number} ms @param {AbortSignal} signal */
function wait(ms, signal) {
  clock.start();
  return new Promise((resolve) => clock.after(ms, signal, () => resolve(null)));
}

/** @type {import("../runner/main.js").Task["ask"]} */
export async function ask(run, signal) {
  answers.hidden = true;
  say("#feedback", "");
  const { stage, values, roomPerDeg } = (ready ??= setUp(run));
  const direction = /** @type {any} */ (run.part).examples?.[run.position].direction;
  const isPractice = direction !== undefined;
  const showing = isPractice ? example(stage.scene, direction) : await nextShowing(run);
  if (!showing || signal.aborted) return null;
  const show = () => showCalibrated(run, "form", roomPerDeg, signal);
  await show();
  if (interrupted || restedAt === undefined || ((showing.starts_block || !run.position) && restedAt !== run.place)) await rest(run, isPractice, signal);

  interrupted = true;
  const scale = await show();
  stage.scale(scale);
  await wait(CROSS_MS, signal);
  cross.hidden = true;
  const shown = await stage.present(showing);
  cross.hidden = false;
  // Nobody can answer a trial that ran behind another tab, or whose window shrank.
  if (clock.hiddenMs > 0 || roomPerDeg() < scale || signal.aborted) return null;
  clock.start();
  answers.hidden = false;
  const value = values[await choose(buttons, ({ key }) => KEYS.indexOf(key), signal)];
  answers.hidden = true;
  interrupted = !value; // The third button asks for a break.
  if (!value) return null;
  const answer = { value, ...clock.read(), details: { ...shown, pixels_per_deg: Number(scale.toFixed(2)) } };
  if (isPractice) {
    const motion = MOTIONS[stage.scene.directions[direction]];
    say("#feedback", value === direction + 1 ? _("Yes. {motion}.", { motion }) : _("No, the other way. {motion}.", { motion }));
    await wait(FEEDBACK_MS, signal);
  }
  return answer;
}
