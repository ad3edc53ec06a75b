// Files are fetched by script, because a link can neither carry a token nor show a refusal in place.

import { QUEUED_MS, send } from "./api.js";
import { element } from "./dom.js";

const KEEP_FILE_MS = 60_000;

/**
 * Saves a reply of the server as a file.
 * @param {string} path
 * @param {import("./api.js").Options & {name?: string}} [options] Without a name, the server's is used.
 */
export async function download(path, { name, ...options } = {}) {
  const response = await send(path, { ...options, timeoutMs: QUEUED_MS });
  name ??= decodeURIComponent(response.headers.get("Content-Disposition")?.split("''")[1] ?? "");
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
}
