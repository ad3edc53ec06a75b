// A visit's Finish: test the axis first, or show it now.

import { find } from "../lib/dom.js";

/** @typedef {import("./run.js").Run} Run */

const CHECK = { part: 1, task: "check", n_trials: null, answers: [] };

/** @param {Run} run */
const canCheck = ({ session: { check, study } }) => !study && (check?.state === "unstarted" || check?.state === "open");

/** @param {Run} run @param {() => void} showAxis */
export function offerFinish(run, showAxis) {
  const dialog = find("#finish-dialog", HTMLDialogElement);
  const { check } = run.session;
  // Someone who has left a check for their axis comes back to rate, unless their address says otherwise.
  if (canCheck(run) && (location.search === "?check" || (check?.state === "open" && check.blind))) run.turnTo(CHECK);

  find("#finish", HTMLElement).addEventListener("click", () => {
    if (!canCheck(run) || run.hasTurned) return showAxis();
    find("#not-blind", HTMLElement).hidden = run.session.check?.blind === true;
    find("#still-blind", HTMLElement).hidden = !run.session.check?.blind;
    dialog.showModal();
  });
  find("#show-now", HTMLElement).addEventListener("click", showAxis);
  find("#test-axis", HTMLElement).addEventListener("click", () => {
    history.replaceState(null, "", `?check${location.hash}`);
    run.turnTo(CHECK);
  });
}
