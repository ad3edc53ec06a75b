// This axis beside that of everyone else who rated the same trait.

import { endsOf } from "../axis-viewer.js";
import { siteUrl } from "../lib/api.js";
import { find } from "../lib/dom.js";
import { ENDS, fill, plain } from "./report.js";

/** @param {number} r */
function agreementWords(r) {
  if (r >= 0.6) return "agree closely with";
  if (r >= 0.3) return "partly agree with";
  return r > -0.3 ? "have little in common with" : "run against";
}

/**
 * @param {import("../axis-viewer.js").AxisViewer} viewer
 * @param {{trait: string, n_others: number, agreement: number | null, step: import("../player.js").Clip, alpha_range: [number, number]}} crowd
 */
export function showCrowd(viewer, { trait, n_others, agreement, step, alpha_range }) {
  const others = `${plain(n_others)} other raters`;
  fill(
    "#agreement",
    agreement === null
      ? `This trait has ${others}.`
      : `These ratings ${agreementWords(agreement)} the average of ${others} (r = ${plain(agreement, 2)}).`,
  );
  find("#crowd-link", HTMLAnchorElement).href = siteUrl(`/gallery/${trait}`);
  for (const end of ENDS) {
    const canvases = find(`#crowd [data-end=${end}]`, HTMLElement).querySelectorAll("canvas");
    const [own, theirs] = [...canvases].map((canvas) => viewer.companion(canvas));
    const place = () => {
      const alpha = endsOf({ alpha_range }, Math.abs(viewer.ends()[end]))[end];
      viewer.place(own, alpha);
      viewer.place(theirs, alpha, step);
    };
    viewer.addEventListener("change", place);
    place();
  }
  find("#crowd", HTMLElement).hidden = false;
}
