// The result's download buttons.

import { messageOf } from "../lib/api.js";
import { download } from "../lib/download.js";
import { fill } from "./report.js";

/**
 * @param {string | null} token
 * @param {(kind: string) => {path: string, name?: string}} locate The file of a `data-download` button.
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
        await download(path, { token, name });
        fill("#download-note", "");
      } catch (error) {
        fill("#download-note", messageOf(error));
      }
      button.ariaBusy = null;
    });
  }
}
