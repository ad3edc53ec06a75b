// Who has joined and how far they are.

import { find, say } from "../lib/dom.js";
import { marksIn } from "./marks.js";

// The seats together cover about this many square em, however large the class.
const AREA = 75;
const MOST_SHOWN = 1000;

/** @param {import("./types.js").Progress} progress */
export function showSeats({ answered, n_trials, n_repeated, n_excluded, n_without_consent }) {
  const finished = answered.filter((count) => count === n_trials).length;
  say("#joined", answered.length.toLocaleString("en"));
  say("#finished", finished.toLocaleString("en"));
  say("#answers", answered.reduce((sum, count) => sum + count, 0).toLocaleString("en"));

  const shown = answered.slice(-MOST_SHOWN);
  const seats = find("#seats", HTMLElement);
  seats.ariaLabel = `${answered.length} joined, ${finished} finished`;
  seats.style.setProperty("--seat", `${Math.max(0.5, Math.min(1.8, Math.sqrt(AREA / shown.length)))}em`);
  marksIn(seats, shown.length).forEach((seat, place) => {
    seat.style.setProperty("--done", `${(100 * shown[place]) / n_trials}%`);
    seat.classList.toggle("finished", shown[place] === n_trials);
    seat.title = `${shown[place]} of ${n_trials}`;
  });

  const leftOut = [
    n_excluded && `${n_excluded} excluded`,
    n_repeated && `${n_repeated} with a repeated identifier`,
    n_without_consent && `${n_without_consent} without consent`,
  ].filter((text) => text !== 0);
  say("#left-out", leftOut.length ? `Left out of the results: ${new Intl.ListFormat("en-GB").format(leftOut)}.` : "");
}
