// The result's files.

import { find } from "../lib/dom.js";
import { download } from "../lib/download.js";
import { drawCaption } from "./caption.js";
import { page, viewer } from "./opening.js";
import { axisPath, sessionPath } from "./source.js";

/** @param {string} kind As in a button's `data-download`. @param {import("./source.js").Shown} shown */
export function save(kind, { token, report }) {
  const name = `eigenwalker-${page.simulated ? "simulated-" : ""}${report.attribute}.${kind}`;
  const { azimuth, lines } = viewer.player.options;
  const look = { view: `${Math.round(azimuth)}`, lines: `${lines}`, part: viewer.part };
  if (kind === "gif") return download(axisPath("captioned.gif"), { token, name, method: "POST", body: { ...look, caption: drawCaption(report) } });
  if (kind === "json") return download(axisPath("axis"), { token, name });
  if (kind === "csv") return download(`${sessionPath}/ratings.csv`, { token, name });
  // The server names a stimulus, because its extension is not always its format.
  const format = find("[name=format]", HTMLSelectElement).value;
  return download(axisPath("axis/render", { ...look, format, ...(kind === "position" && { alpha: `${viewer.alpha}` }) }), { token });
}
