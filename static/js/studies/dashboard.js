// A study's live dashboard: it asks for news every two seconds, and hands it to the panels.

import { isFinal, messageOf, request } from "../lib/api.js";
import { find, pageData } from "../lib/dom.js";
import { ClassResult } from "./class-result.js";
import { offerManagement } from "./management.js";
import { showSeats } from "./seats.js";

const POLL_MS = 2000;

const { code } = pageData();
const api = `/api/v1/research/studies/${code}`;
const live = find("#live", HTMLElement);
const trouble = find("#trouble", HTMLElement);
const switchButton = find("#switch", HTMLButtonElement);
const result = document.querySelector("#axis") ? new ClassResult(refresh) : null;

let version = "";
let timer = 0;
let latestPoll = 0;

/** @param {import("./types.js").Live} news */
function show(news) {
  version = news.version;
  live.classList.toggle("is-closed", !news.is_open);
  find("#closed", HTMLElement).hidden = news.is_open;
  switchButton.textContent = news.is_open ? "Close the study" : "Open the study";
  showSeats(news.progress);
  result?.show(news);
  // For the task's own panels.
  dispatchEvent(new CustomEvent("news", { detail: news }));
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

switchButton.addEventListener("click", () =>
  request(api, { method: "PATCH", body: { is_open: live.classList.contains("is-closed") } }).then(
    refresh,
    (error) => (trouble.textContent = messageOf(error)),
  ),
);

const project = find("#project", HTMLButtonElement);
project.hidden = !document.fullscreenEnabled;
project.addEventListener("click", () => (document.fullscreenElement ? document.exitFullscreen() : live.requestFullscreen()));
live.addEventListener("fullscreenchange", () => (project.ariaPressed = String(document.fullscreenElement === live)));

// Seeing the class's answer would sway those who are still rating.
const conceal = document.querySelector("#conceal");
conceal?.addEventListener("click", () => (conceal.ariaPressed = String(live.classList.toggle("concealed"))));

offerManagement(api);
document.addEventListener("visibilitychange", () => document.hidden || poll());
poll();
