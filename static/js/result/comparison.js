// Another person's axis on the stage beside this one, under the same slider.

import { ApiError, messageOf, requestPatiently } from "../lib/api.js";
import { element, find, say } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";
import { viewer } from "./opening.js";
import { axisPath } from "./source.js";

/**
 * @typedef {Pick<import("../axis-viewer.js").Axis, "step" | "alpha_range"> & {same_order: number, sentence: string, has_evidence: boolean}} Comparison
 */

/** @param {boolean} isOwner */
function addTwin(isOwner) {
  const [own, theirs] = isOwner ? [_("Your axis"), _("The shared axis")] : [_("This axis"), _("The other axis")];
  const canvas = element("canvas", { role: "img", "aria-label": theirs });
  const first = find("#viewer canvas", HTMLElement);
  first.after(canvas, ...[own, theirs].map((name) => element("p", { class: "whose hint" }, name)));
  first.parentElement?.classList.add("twin");
  find("#share-both", HTMLElement).hidden = false;
  return viewer.companion(canvas);
}

/** The agreement takes the place of the result's own sentence. @param {Comparison} comparison @param {string} displaced */
function describe({ same_order, sentence, has_evidence }, displaced) {
  const percent = Math.round(100 * same_order);
  say("#gist", `${sentence} ${_("The two axes put {percent}% of all pairs of walkers in the same order.", { percent })}`);
  say("#comparison-note", has_evidence ? displaced : `${_("The axis on the right is a first sketch, and could be chance.")} ${displaced}`);
}

/** @param {import("./source.js").Shown} shown @param {Record<string, string>} other */
export async function compare({ token }, other) {
  /** @type {import("../player.js").Player | undefined} */ let twin;
  /** @type {Comparison | undefined} */ let comparison;
  let asked = "";

  function place() {
    if (!twin || !comparison) return;
    const [low, high] = comparison.alpha_range;
    viewer.place(twin, Math.min(high, Math.max(low, viewer.alpha)), comparison.step);
  }

  async function update() {
    const path = axisPath("comparison", other);
    if (path === asked) return;
    asked = path;
    try {
      const answer = await requestPatiently(path, { token });
      if (path !== asked) return;
      comparison = answer;
      twin ??= addTwin(Boolean(token));
      describe(answer, find("#gist", HTMLElement).textContent ?? "");
      place();
    } catch (error) {
      const isGone = error instanceof ApiError && [401, 403, 404].includes(error.status);
      say("#comparison-note", isGone ? _("The shared result has been deleted or has expired, so there is nothing to compare with.") : messageOf(error));
    }
  }

  viewer.addEventListener("slide", place);
  viewer.addEventListener("change", update);
  await update();
}
