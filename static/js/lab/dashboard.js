// Keeps a form study's results up to date, and plays its classification images.

import { messageOf, QUEUED_MS, send } from "../lib/api.js";
import { find } from "../lib/dom.js";
import { offerPause } from "../lib/pause.js";

const REFRESH_MS = 5000;
const POSTURE_MS = 120;

const controls = find("#lab-controls", HTMLFormElement);
const results = find("#lab-results", HTMLElement);
const threshold = find("select", HTMLSelectElement, controls);
const phase = find("input", HTMLInputElement, controls);
const pauseButton = find("button", HTMLButtonElement, controls);
const path = `/research/studies/${find("#lab", HTMLElement).dataset.code}/results`;
let version = "";
let paused = false;

function showPosture() {
  for (const strip of results.querySelectorAll("img")) {
    const count = Number(strip.dataset.postures);
    if (count) strip.style.objectPosition = `0 ${(100 * (phase.valueAsNumber % count)) / (count - 1)}%`;
  }
}

/**
 * Swaps the server's markup in, and keeps what the reader had opened or focused.
 * @param {string} markup
 */
function replaceResults(markup) {
  const fresh = new DOMParser().parseFromString(markup, "text/html");
  for (const { id, open } of results.querySelectorAll("details")) fresh.getElementById(id)?.toggleAttribute("open", open);
  const focused = results.contains(document.activeElement) && document.activeElement?.id;
  results.replaceChildren(...fresh.body.children);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  controls.hidden = !results.querySelector(".lab-strip");
  showPosture();
}

async function refresh() {
  const asked = threshold.value;
  const problem = find("#lab-problem", HTMLElement);
  try {
    const query = new URLSearchParams({ threshold: asked, seen: version });
    const response = await send(`${path}?${query}`, { timeoutMs: QUEUED_MS });
    const markup = await response.text();
    problem.textContent = "";
    if (response.status === 204 || asked !== threshold.value) return;
    version = response.headers.get("Results-Version") ?? "";
    replaceResults(markup);
  } catch (error) {
    problem.textContent = messageOf(error);
  }
}

async function keepRefreshing() {
  if (!document.hidden) await refresh();
  setTimeout(keepRefreshing, REFRESH_MS);
}

offerPause(pauseButton, (value) => (paused = value));
setInterval(() => {
  if (paused || controls.hidden) return;
  phase.valueAsNumber = (phase.valueAsNumber + 1) % (Number(phase.max) + 1);
  showPosture();
}, POSTURE_MS);
phase.addEventListener("input", () => {
  if (!paused) pauseButton.click();
  showPosture();
});
threshold.addEventListener("change", refresh);
keepRefreshing();
