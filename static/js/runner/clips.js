// Clips, loaded ahead of their trials.

import { requestPatiently } from "../lib/api.js";
import { unpack } from "../lib/packed.js";

const AT_ONCE = 2;

/** @type {Map<string, Promise<import("../player.js").Clip>>} */
const requested = new Map();

/**
 * @param {import("./run.js").Session} session
 * @param {string} path
 */
export function loadClip({ id, token }, path) {
  // Public clips go without the token, so that caches can share them.
  const options = { token: path.includes(id) ? token : null };
  const clip = requested.get(path) ?? requestPatiently(`${path}${path.includes("?") ? "&" : "?"}packed=true`, options).then(unpack);
  requested.set(path, clip);
  return clip;
}

/**
 * A few at a time, in their order, leaving connections free for the answers.
 * @param {import("./run.js").Session} session
 * @param {string[]} paths
 */
export async function loadAhead(session, paths) {
  for (let at = 0; at < paths.length; at += AT_ONCE) {
    await Promise.allSettled(paths.slice(at, at + AT_ONCE).map((path) => loadClip(session, path)));
  }
}
