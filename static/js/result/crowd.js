// This axis beside that of the rest of the class, or of everyone else who rated the same trait.

import { endsOf, fromAverage } from "../axis-viewer.js";
import { siteUrl } from "../lib/api.js";
import { find, say } from "../lib/dom.js";
import { _, ngettext, number } from "../lib/i18n.js";
import { ENDS, fill } from "./report.js";

/**
 * @typedef {object} Crowd
 * @property {string} trait
 * @property {"class" | "gallery"} group
 * @property {number} n_others
 * @property {number | null} agreement
 * @property {boolean} has_evidence
 * @property {import("../player.js").Clip} step
 * @property {[number, number]} alpha_range
 */

/** @param {Crowd} crowd */
function agreementWords({ n_others: n, agreement, has_evidence }) {
  if (!has_evidence) return _("So far, random clicks could have given the other raters’ axis, so there is nothing to compare with.");
  if (agreement === null) return ngettext("This trait has {n} other rater.", "This trait has {n} other raters.", n);
  const values = { r: number(agreement, 2) };
  if (agreement >= 0.6) {
    return ngettext("These ratings agree closely with the average of {n} other rater (r = {r}).", "These ratings agree closely with the average of {n} other raters (r = {r}).", n, values);
  }
  if (agreement >= 0.3) {
    return ngettext("These ratings partly agree with the average of {n} other rater (r = {r}).", "These ratings partly agree with the average of {n} other raters (r = {r}).", n, values);
  }
  if (agreement > -0.3) {
    return ngettext("These ratings have little in common with the average of {n} other rater (r = {r}).", "These ratings have little in common with the average of {n} other raters (r = {r}).", n, values);
  }
  return ngettext("These ratings run against the average of {n} other rater (r = {r}).", "These ratings run against the average of {n} other raters (r = {r}).", n, values);
}

/**
 * @param {import("../axis-viewer.js").AxisViewer} viewer
 * @param {Crowd} crowd
 */
export function showCrowd(viewer, crowd) {
  const { trait, group, has_evidence, step, alpha_range } = crowd;
  const panel = find("#crowd", HTMLElement);
  fill("#agreement", agreementWords(crowd));
  for (const part of panel.querySelectorAll("[data-group]")) part.toggleAttribute("hidden", !part.matches(`[data-group=${group}]`));
  find("#crowd-link", HTMLAnchorElement).href = siteUrl(`/gallery/${trait}`);
  find("#crowd-ends", HTMLElement).hidden = !has_evidence;
  panel.hidden = false;
  if (!has_evidence) return;
  for (const end of ENDS) {
    const canvases = find(`#crowd [data-end=${end}]`, HTMLElement).querySelectorAll("canvas");
    const [own, theirs] = [...canvases].map((canvas) => viewer.companion(canvas));
    const place = () => {
      const alpha = endsOf({ alpha_range }, Math.abs(viewer.ends()[end]))[end];
      viewer.place(own, alpha);
      viewer.place(theirs, alpha, step);
      say(`#crowd [data-end=${end}] .distance`, fromAverage(alpha));
    };
    viewer.addEventListener("change", place);
    place();
  }
}
