// The rating task: show a walker, take its rating, show the next.

import { messageOf, siteUrl } from "../lib/api.js";
import { find, say } from "../lib/dom.js";
import { outbox } from "../lib/outbox.js";
import { offerPause, prefersReducedMotion } from "../lib/pause.js";
import { ResponseClock } from "../lib/response-clock.js";
import { goWithToken } from "../lib/sessions.js";
import { Player } from "../player.js";
import { Buttons } from "./buttons.js";
import { Clips } from "./clips.js";
import { showInterlude } from "./interlude.js";
import { showProgress, showSaving } from "./progress.js";

/** @param {import("./run.js").Session} session */
async function finish({ id, token, study, preview_end }) {
  if (preview_end) return location.assign(siteUrl(preview_end));
  await outbox.confirmed(id);
  goWithToken(study ? `/done/${id}` : `/result/${id}`, token);
}

/** @param {import("./run.js").Run} run */
export function rateWalkers(run) {
  const { session } = run;
  const player = new Player(find("#walker", HTMLCanvasElement), { fieldMm: 2150 });
  const clips = new Clips(session);
  const clock = new ResponseClock();
  const group = find("#buttons", HTMLElement);
  let displayTimer = 0;

  const buttons = new Buttons(group, session.steps, (value) => {
    if (group.dataset.state !== "asking") return;
    run.rate({ value, ...clock.read() });
    if (session.study && run.atBlockStart) takeBreak(false);
    else showTrial();
  });

  /** Everything but the walker. */
  function showQuestion() {
    const scale = session.scales[session.trials[run.current].scale];
    say("#attribute", scale.attribute);
    say("#stage-note", "");
    buttons.label(scale);
    buttons.disabled = run.done || session.answers_after_display;
    showProgress(run);
    clearTimeout(displayTimer);
    group.dataset.state = "waiting";
  }

  /** @param {boolean} withInstructions */
  async function takeBreak(withInstructions) {
    showQuestion();
    player.clear();
    clips.loadAhead(run.position);
    await showInterlude(run, withInstructions);
    showTrial();
  }

  /**
   * By the response clock, so that time in a hidden tab does not use the display time up.
   * @param {number} displayMs
   */
  function endDisplayAt(displayMs) {
    const left = displayMs - clock.visibleMs;
    if (left > 0) {
      displayTimer = setTimeout(() => endDisplayAt(displayMs), left);
      return;
    }
    player.clear();
    say("#stage-note", "Give your answer.");
    buttons.disabled = false;
  }

  function showTrial() {
    showQuestion();
    const trial = session.trials[run.current];
    const clip = run.done ? undefined : clips.ready(trial.walker);
    if (clip) {
      group.dataset.state = "asking";
      player.set({ azimuth: trial.view });
      player.show(clip);
      clock.start();
      if (session.display_s) endDisplayAt(1000 * session.display_s);
      clips.loadAhead(run.position + 1);
    } else if (run.done) {
      player.clear();
      say("#stage-note", "That was the last walker.");
      if (session.study) finish(session);
      else finishButton.focus();
    } else {
      group.dataset.state = "loading";
      player.clear();
      say("#stage-note", "Loading the walker…");
      clips.load(trial.walker).then(
        () => group.dataset.state === "loading" && showTrial(),
        (error) => say("#stage-note", messageOf(error)),
      );
    }
  }

  const undo = find("#undo", HTMLButtonElement);
  undo.addEventListener("click", () => {
    run.undo();
    showTrial();
  });
  buttons.listenToKeys(undo);
  say("#last-key", `${session.steps}`);

  // A study has a set length, and ends by itself.
  find("#encouragement", HTMLElement).hidden = session.study !== null;
  const finishButton = find("#finish", HTMLButtonElement);
  finishButton.hidden = session.study !== null;
  finishButton.addEventListener("click", () => finish(session));

  // The task is to watch a walk, so it starts moving even then.
  const pause = find("#pause", HTMLButtonElement);
  pause.hidden = !prefersReducedMotion();
  offerPause(pause, (paused) => player.set({ paused }), false);

  outbox.addEventListener("change", () => showSaving(session.id));
  showSaving(session.id);
  if (session.study && !run.done) takeBreak(true);
  else showTrial();
}
