// The first view: a walker in motion. It needs few modules and no request.

import { find, pageData } from "../lib/dom.js";
import { unpack } from "../lib/packed.js";
import { prefersReducedMotion } from "../lib/pause.js";
import { Player } from "../player.js";

export const canvas = find("#walker-view", HTMLCanvasElement);
export const player = new Player(canvas, { azimuth: 30, paused: prefersReducedMotion(), turnable: true, tiltable: true });

const average = pageData();
if (average) player.show(unpack(average));
