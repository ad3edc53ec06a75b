// A study's live dashboard: it asks for news every two seconds, and hands it to the panels.

import { isFinal, messageOf, request } from "../lib/api.js";
import { find, pageData } from "../lib/dom.js";
import { ClassResult } from "./class-result.js";
import { offerManagement } from "./management.js";
import { offerParticipants } from "./participants.js";
import { showSeats } from "./seats.js";

const POLL_MS = 2000;

const { code } = pageData();
const api = `/api/v1/research/studies/${code}`;
const live = find("#live", HTMLElement);
const trouble = find("#trouble", HTMLElement);
const switchButton = find("#switch", HTMLButtonElement);
const conceal = document.querySelector("#conceal");
const result = document.querySelector("#axis") ? new ClassResult(refresh) : null;

let version = "";
let timer = 0;
let latestPoll = 0;

/** @param {import("./types.js").Live} news */
function show(news) {
  version = news.version;
  live.classList.toggle("is-closed", !news.is_open);
  find("#closed", HTMLElement).hidden = news.is_open;
  find("#full", HTMLElement).hidden = !(news.is_open && news.is_full);
  if (conceal) conceal.ariaPressed = String(live.classList.toggle("concealed", news.hides_results));
  switchButton.textContent = news.is_open ? "Close the study" : "Open the study";
  showSeats(news.progress);
  result?.show(news);
  // For the task's own panels.
  dispatchEvent(new CustomEvent("news", { detail: news }));
  fitProjector();
}

/** Nobody scrolls a projector, so the type shrinks until all is in view, unless that would make it unreadable. */
function fitProjector() {
  for (const fit of [1, 0.92, 0.85, 0.78, 0.7, 1]) {
    live.style.setProperty("--fit", String(fit));
    if (live.scrollHeight <= live.clientHeight) return;
  }
}

async function poll() {
  clearTimeout(timer);
  const thisPoll = ++latestPoll;
  try {
    const news = await request(`${api}/live?${new URLSearchParams({ ...result?.chosen, since: version })}`);
    if (news && thisPoll === latestPoll) show(news);
    trouble.textContent = "";
  } catch (error) {
    trouble.textContent = messageOf(error);
    if (isFinal(error)) return;
  }
  if (thisPoll === latestPoll && !document.hidden) timer = setTimeout(poll, POLL_MS);
}

function refresh() {
  version = "";
  poll();
}

/** @param {Record<string, boolean>} body */
const change = (body) => request(api, { method: "PATCH", body }).then(refresh, (error) => (trouble.textContent = messageOf(error)));

switchButton.addEventListener("click", () => change({ is_open: live.classList.contains("is-closed") }));

const project = find("#project", HTMLButtonElement);
project.hidden = !document.fullscreenEnabled;
project.addEventListener("click", () => (document.fullscreenElement ? document.exitFullscreen() : live.requestFullscreen()));
live.addEventListener("fullscreenchange", () => (project.ariaPressed = String(document.fullscreenElement === live)));
new ResizeObserver(fitProjector).observe(live);

// Seeing the class's answer would sway those who are still rating.
conceal?.addEventListener("click", () => change({ hides_results: !live.classList.contains("concealed") }));

offerManagement(api);
offerParticipants(api, refresh);
document.addEventListener("visibilitychange", () => document.hidden || poll());
poll();
