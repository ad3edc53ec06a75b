// Downloads are fetched by script, because a link cannot carry the session's token.

import { messageOf, send } from "../lib/api.js";
import { element } from "../lib/dom.js";
import { fill } from "./report.js";

/**
 * @param {string | null} token
 * @param {(kind: string) => {path: string, name: string}} locate The file of a `data-download` button.
 */
export function offerDownloads(token, locate) {
  for (const button of document.querySelectorAll("button")) {
    const kind = button.dataset.download;
    if (!kind) continue;
    button.addEventListener("click", async () => {
      if (button.ariaBusy) return;
      button.ariaBusy = "true";
      fill("#download-note", "Preparing the file…");
      try {
        const { path, name } = locate(kind);
        const href = URL.createObjectURL(await (await send(path, { token })).blob());
        element("a", { href, download: name }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
        fill("#download-note", "");
      } catch (error) {
        fill("#download-note", messageOf(error));
      }
      button.ariaBusy = null;
    });
  }
}
