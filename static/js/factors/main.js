// The factor page: each factor as a walker under a slider, and the map's walkers on request.

import { AxisViewer, signed } from "../axis-viewer.js";
import { messageOf, request } from "../lib/api.js";
import { find, pageData } from "../lib/dom.js";
import { offerPause } from "../lib/pause.js";
import { Player } from "../player.js";

/**
 * @type {{
 *   axes: (import("../axis-viewer.js").Axis | null)[], names: string[], scores: (number | null)[][],
 *   set: string, condition: string,
 * }}
 */
const { axes, names, scores, set, condition } = pageData();

/**
 * Lets each button show the panel at its own position, starting with the first.
 * @param {string} buttonSelector
 * @param {string} panelSelector
 * @param {(index: number) => void} onChoice
 */
function offerPanels(buttonSelector, panelSelector, onChoice) {
  const buttons = document.querySelectorAll(buttonSelector);
  const panels = document.querySelectorAll(panelSelector);
  /** @param {number} chosen */
  const choose = (chosen) => {
    buttons.forEach((button, index) => (button.ariaPressed = String(index === chosen)));
    panels.forEach((panel, index) => panel.toggleAttribute("hidden", index !== chosen));
    onChoice(chosen);
  };
  buttons.forEach((button, index) => button.addEventListener("click", () => choose(index)));
  choose(0);
}

const viewerRoot = find("#viewer", HTMLElement);
const viewer = new AxisViewer(viewerRoot);
offerPanels("[data-factor]", ".factor-facts", (index) => {
  const axis = axes[index];
  viewerRoot.hidden = !axis;
  if (axis) viewer.show(axis);
});

offerPanels("[data-map]", ".map", () => {
  // On a narrow screen the map scrolls sideways, and starts at its centre.
  const frame = find(".map:not([hidden]) .scroll", HTMLElement);
  frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2;
});

const menu = find("#walker", HTMLSelectElement);
const status = find("#walker-scores", HTMLElement);
const player = new Player(find("#walker-canvas", HTMLCanvasElement), { azimuth: 30, turnable: true });
offerPause(find("#walker-pause", HTMLButtonElement), (paused) => player.set({ paused }));

async function showWalker() {
  const walker = menu.value;
  for (const dot of document.querySelectorAll(".walker")) {
    dot.classList.toggle("chosen", dot.getAttribute("data-walker") === walker);
  }
  const parts = scores[menu.selectedIndex].map((score, index) => `${names[index]}: ${score === null ? "not rated" : signed(score, 2)}`);
  status.textContent = parts.join("\n");
  try {
    const clip = await request(`/api/v1/research/factors/walker?${new URLSearchParams({ set, walker, condition })}`);
    if (menu.value === walker) await player.show(clip, { phase: "keep" });
  } catch (error) {
    player.clear();
    status.textContent = messageOf(error);
  }
}

for (const map of document.querySelectorAll(".map svg")) {
  // The nearest dot, because dots are too small for a finger.
  map.addEventListener("click", (event) => {
    const { clientX, clientY } = /** @type {MouseEvent} */ (event);
    /** @param {Element} dot */
    const distance = (dot) => {
      const { x, y, width, height } = dot.getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    };
    const nearest = [...map.querySelectorAll(".walker")].reduce((a, b) => (distance(a) <= distance(b) ? a : b));
    menu.value = nearest.getAttribute("data-walker") ?? menu.value;
    showWalker();
  });
}
menu.addEventListener("change", showWalker);
showWalker();
