// A validation study in pairs: one carrier moved both ways along the axis.

import { _, ngettext } from "../lib/i18n.js";
import { clipsFrom, describePass, rest, studyProgress } from "../runner/blocks.js";
import { loadAhead, loadClip } from "../runner/clips.js";
import { askPair, awaitPair, viewing } from "../runner/pair.js";

/** @param {import("../runner/blocks.js").Block} block */
const announce = ({ count, scale }) => [ngettext("Next: {n} pair.", "Next: {n} pairs.", count), _("Each time, pick the one that is closer to “{high_label}”.", scale)];

/** @type {import("../runner/main.js").Task["ask"]} */
export async function ask(run, signal) {
  const { part, position } = run;
  awaitPair(describePass(run), part.scales[0]);
  await viewing.fit(run, signal);
  await rest(run, announce, signal);
  const paths = clipsFrom(run);
  const clips = await Promise.all(paths.splice(0, 2).map((path) => loadClip(part, path)));
  loadAhead(part, paths);
  return askPair(run, clips, part.trials[position].view, signal);
}

export const progress = studyProgress;
