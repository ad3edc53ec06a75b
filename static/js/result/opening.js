// The first view: the axis in motion and what it means. It needs few modules and no request.

import { AxisViewer } from "../axis-viewer.js";
import { find, pageData, say } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";
import { unpack } from "../lib/packed.js";
import { prefersReducedMotion } from "../lib/pause.js";
import { showCheck } from "./check.js";
import { ENDS, hasNoDirection, isClear } from "./report.js";

/** @typedef {import("./report.js").Report} Report */

/**
 * `shared` is null for a private set, and its `report` while there is no axis.
 * @type {{id: string, simulated: boolean, caption: {width: number, title: number, labels: number},
 *   shared: {scales: {attribute: string}[], link: string, expires: string | null, report: Report | null} | null}}
 */
export const page = pageData();
export const viewer = new AxisViewer(find("#viewer", HTMLElement));

/** @param {Report} report */
function sexScore({ sex_score }) {
  if (!sex_score) return "";
  const percent = Math.round((100 * sex_score.correct) / sex_score.of);
  return _("{percent}% correct on the walkers of known sex: {correct} of {of}.", { percent, ...sex_score });
}

/** @param {Report} report */
function notes(report) {
  const { verdict, went_by, n_unrated } = report;
  if (hasNoDirection(report)) return [verdict.detail];
  if (isClear(report)) return went_by.notes;
  const kindly = n_unrated
    ? _("That is usual early on: first impressions are noisy, and more ratings often bring a pattern out.")
    : _("Some traits are hard to see in a walk. Another one may come out clearer.");
  return [kindly, ...went_by.notes];
}

/** @param {Report} report */
function caveats({ condition, step_length }) {
  return [
    condition === "inverted" ? _("The walkers were rated upside down, and are shown upright here.") : "",
    condition === "scrambled" ? _("The walkers were rated scrambled, and are shown intact here.") : "",
    step_length < 0.95 ? _("The axis takes smaller steps than usual: with full ones, its ends could not walk.") : "",
  ];
}

/** @param {Report} report */
export function showOpening(report) {
  const { attribute, verdict, went_by } = report;
  say("#attribute", attribute);
  find(".hero h1", HTMLElement).style.setProperty("--letters", `${attribute.length}`);
  say("#standing", isClear(report) ? _("A clear pattern") : _("A first sketch"));
  find("#standing", HTMLElement).classList.toggle("good", isClear(report));
  showCheck(report.check);
  say("#headline", sexScore(report));
  say("#gist", hasNoDirection(report) ? verdict.headline : went_by.sentence);
  say("#notes", notes(report).join(" "));
  say("#caveats", caveats(report).join(" ").trim());
  for (const end of ENDS) {
    for (const label of document.querySelectorAll(`[data-label=${end}]`)) label.textContent = report[`${end}_label`];
  }
  viewer.show(report);

  const result = find("#result", HTMLElement);
  if (result.hidden && !prefersReducedMotion()) viewer.sweep();
  [result.hidden, find("#message", HTMLElement).hidden] = [false, true];
}

const inlined = page.shared?.report;
if (inlined) showOpening(Object.assign(inlined, { mean: unpack(inlined.mean), step: unpack(inlined.step) }));
