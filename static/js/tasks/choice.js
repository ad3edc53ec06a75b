// A validation study in pairs: one carrier moved both ways along the axis.

import { clipsFrom, describePass, rest, studyProgress } from "../runner/blocks.js";
import { loadAhead, loadClip } from "../runner/clips.js";
import { askPair, awaitPair } from "../runner/pair.js";

/** @type {import("../runner/main.js").Task["ask"]} */
export async function ask(run, signal) {
  const { part, position } = run;
  awaitPair(describePass(run), part.scales[0]);
  await rest(run, signal);
  const paths = clipsFrom(run);
  const clips = await Promise.all(paths.splice(0, 2).map((path) => loadClip(part, path)));
  loadAhead(part, paths);
  return askPair(run, clips, part.trials[position].view, signal);
}

export const progress = studyProgress;
