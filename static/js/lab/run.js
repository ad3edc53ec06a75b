// A participant's session. The server decides every trial; this page shows them and posts the answers.

import { messageOf } from "../lib/api.js";
import { find, pageData } from "../lib/dom.js";
import { tokenFor } from "../lib/sessions.js";
import { calibrate, pixelsPerDeg } from "./calibration.js";
import { pause, tell } from "./screens.js";
import { fromPreview, fromSession } from "./sources.js";
import { TrialScreen } from "./trial.js";

const FIGURE_DEG = 14;

/** @param {import("./sources.js").Source} source */
async function run(source) {
  const { experiment, instructions, n_trials, scene } = await source.setup();
  let trials = await source.nextTrials();
  if (trials.length === 0) return;
  find("#instructions", HTMLElement).append(instructions);
  find("#instructions", HTMLElement).hidden = !instructions;
  for (const part of document.querySelectorAll("[data-when]")) {
    part.toggleAttribute("hidden", ![experiment, scene.stimulus].includes(part.getAttribute("data-when")));
  }

  const calibration = await calibrate(experiment === "images" ? FIGURE_DEG : scene.display.surround_deg);
  const screen = new TrialScreen(scene, pixelsPerDeg(calibration));
  tell("Saving…");
  await source.calibrate(calibration);

  const first = trials[0].number;
  await pause(first ? "Welcome back" : "Which way does it move?", first, n_trials);
  for (; trials.length > 0; trials = await source.nextTrials()) {
    for (const trial of trials) {
      if (trial.starts_block && trial.number > first) await pause("Time for a break", trial.number, n_trials);
      let answer;
      while (!(answer = await screen.run(trial))) await pause("Paused", trial.number, n_trials);
      source.answer(trial.number, answer);
    }
  }
}

const { id, preview } = pageData();
const token = id && tokenFor(id);
const source = preview ? fromPreview(preview) : token && fromSession({ id, token });
if (source) run(source).then(source.finish, (/** @type {unknown} */ error) => tell(messageOf(error)));
else tell("This browser does not hold that session. Open the study's link to take part.");

// A page restored by the Back button is out of date.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
