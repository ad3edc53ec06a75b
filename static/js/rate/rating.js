// The rating task: show a walker, take its rating, show the next.

import { messageOf } from "../lib/api.js";
import { find } from "../lib/dom.js";
import { outbox } from "../lib/outbox.js";
import { offerPause, prefersReducedMotion } from "../lib/pause.js";
import { ResponseClock } from "../lib/response-clock.js";
import { goWithToken } from "../lib/sessions.js";
import { Player } from "../player.js";
import { Buttons } from "./buttons.js";
import { Clips } from "./clips.js";
import { say, showProgress, showSaving } from "./progress.js";

/** @param {import("./run.js").Run} run */
export function rateWalkers(run) {
  const { session } = run;
  const player = new Player(find("#walker", HTMLCanvasElement), { fieldMm: 2150 });
  const clips = new Clips(session);
  const clock = new ResponseClock();
  let showing = false;

  const buttons = new Buttons(find("#buttons", HTMLElement), session.steps, (value) => {
    if (!showing) return;
    run.rate({ value, ...clock.read() });
    showTrial();
  });

  function showTrial() {
    const trial = session.trials[Math.min(run.position, session.trials.length - 1)];
    const scale = session.scales[trial.scale];
    say("#attribute", scale.attribute);
    buttons.label(scale);
    buttons.disabled = run.done;
    showProgress(run);

    const clip = run.done ? undefined : clips.ready(trial.walker);
    showing = clip !== undefined;
    if (clip) {
      say("#stage-note", "");
      player.set({ azimuth: trial.view });
      player.show(clip);
      clock.start();
      clips.loadAhead(run.position + 1);
    } else if (run.done) {
      player.clear();
      say("#stage-note", "That was the last walker.");
      find("#finish", HTMLButtonElement).focus();
    } else {
      player.clear();
      say("#stage-note", "Loading the walker…");
      clips.load(trial.walker).then(
        () => showing || showTrial(),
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

  find("#finish", HTMLButtonElement).addEventListener("click", async () => {
    await outbox.confirmed(session.id);
    goWithToken(`/result/${session.id}`, session.token);
  });

  // The task is to watch a walk, so it starts moving even then.
  const pause = find("#pause", HTMLButtonElement);
  pause.hidden = !prefersReducedMotion();
  offerPause(pause, (paused) => player.set({ paused }), false);

  outbox.addEventListener("change", () => showSaving(session.id));
  showSaving(session.id);
  showTrial();
}
