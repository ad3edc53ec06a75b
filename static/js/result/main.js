// The result page, for its owner and for anyone who has its link.

import { AxisViewer } from "../axis-viewer.js";
import { messageOf, request, requestPatiently } from "../lib/api.js";
import { element, find, offerCopy, pageData } from "../lib/dom.js";
import { outbox } from "../lib/outbox.js";
import { claim, offerDeletion, reloadWhenForgotten } from "../lib/ownership.js";
import { goWithToken, rememberedSessions } from "../lib/sessions.js";
import { showCrowd } from "./crowd.js";
import { offerDownloads } from "./downloads.js";
import { Figures } from "./figures.js";
import { plotPredictions } from "./plot.js";
import { fill, hasNoDirection } from "./report.js";
import { showWords } from "./words.js";

const EXAMPLES = 3;

const { id, scales } = pageData();
const token = await claim(id);
const sessionPath = `/api/v1/sessions/${id}`;
const viewer = new AxisViewer(find("#viewer", HTMLElement));
const figures = new Figures(viewer);
const method = find("#method select", HTMLSelectElement);
const components = find("#method input", HTMLInputElement);

/** What is on show. It is kept in the address, so that a shared link shows the same. */
let choice = new URLSearchParams(
  [...new URLSearchParams(location.search)].filter(([name]) => ["scale", "method", "components"].includes(name)),
);
/** @type {import("./report.js").Report} */
let report;

/** @param {string} route @param {URLSearchParams} chosen @param {Record<string, string>} [more] */
const axisPath = (route, chosen, more = {}) =>
  `${sessionPath}/${route}?${new URLSearchParams({ ...Object.fromEntries(chosen), ...more })}`;

/** @param {URLSearchParams} chosen */
const reportPath = (chosen) => axisPath("axis", chosen, { examples: String(EXAMPLES) });

function show() {
  const { verdict } = report;
  viewer.show(report);
  showWords(report);
  plotPredictions(find("#plot", SVGSVGElement), report);
  // Where no direction fits, the recorded walkers are the real answer and go first.
  if (hasNoDirection(report)) find("#ends", HTMLElement).before(find("#examples", HTMLElement));
  const rateMore = find("#rate-more", HTMLElement);
  rateMore.hidden = !token || report.n_unrated === 0;
  rateMore.classList.toggle("primary", !verdict.consistent);

  method.value = choice.get("method") ?? "bayes";
  components.value = choice.get("components") ?? components.defaultValue;
  components.max = String(report.n_walkers - 2);
  find("#method label:last-child", HTMLElement).hidden = method.value !== "paper";
  history.replaceState(history.state, "", location.pathname + `?${choice}`.replace(/\?$/, ""));
  const link = document.querySelector("#share-link");
  if (link instanceof HTMLInputElement) link.value = location.href;
}

function offerMethods() {
  const form = find("#method", HTMLFormElement);
  let latest = choice;
  form.addEventListener("change", async () => {
    const wanted = (latest = new URLSearchParams([...choice].filter(([name]) => name === "scale")));
    if (method.value === "paper") {
      if (!form.reportValidity()) return;
      wanted.set("method", method.value);
      wanted.set("components", components.value);
    }
    try {
      const answer = await request(reportPath(wanted), { token });
      if (wanted !== latest) return;
      [report, choice] = [answer, wanted];
      fill("#method-trouble", "");
      show();
    } catch (error) {
      fill("#method-trouble", messageOf(error));
    }
  });
}

/** @param {{attribute: string}[]} all */
function offerScales(all) {
  const links = all.map(({ attribute }, scale) => {
    const link = element("a", { class: "button chip", href: `?scale=${scale}`, dir: "auto" }, attribute);
    if (scale === Number(choice.get("scale"))) link.ariaCurrent = "page";
    if (token) carryToken(link, `/result/${id}?scale=${scale}`, token);
    return link;
  });
  fill("#scales", ...links);
  find("#scales", HTMLElement).hidden = all.length < 2;
}

/** @param {Element} link @param {string} path @param {string} secret */
function carryToken(link, path, secret) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    goWithToken(path, secret);
  });
}

function offerActions() {
  for (const part of document.querySelectorAll(`[data-for=${token ? "guest" : "owner"}]`)) part.toggleAttribute("hidden", true);
  if (document.querySelector("#share-link")) offerCopy(find("#copy-link", HTMLButtonElement), find("#share-link", HTMLInputElement));
  offerDownloads(token, (kind) => {
    const { azimuth, lines } = viewer.player.options;
    const look = { view: String(Math.round(azimuth)), lines: String(lines), part: viewer.part };
    const format = find("[name=format]", HTMLSelectElement).value;
    // The server names a stimulus, because its extension is not always its format.
    if (kind === "sweep") return { path: axisPath("axis/render", choice, { ...look, format }) };
    if (kind === "position") return { path: axisPath("axis/render", choice, { ...look, format, alpha: `${viewer.alpha}` }) };
    const gif = axisPath("axis/render", choice, look);
    const path = { gif, json: axisPath("axis", choice) }[kind] ?? `${sessionPath}/ratings.csv`;
    return { path, name: `eigenwalker-${report.simulated ? "simulated-" : ""}${report.attribute}.${kind}` };
  });
  if (!token) return;
  for (const link of document.querySelectorAll("[data-rate-more]")) carryToken(link, `/rate/${id}`, token);
  // A study's last page holds the completion code.
  const back = find("#back", HTMLElement);
  back.hidden = !rememberedSessions().some((session) => session.id === id && session.study);
  carryToken(back, `/done/${id}`, token);
  offerDeletion(find("#delete", HTMLButtonElement), id);
  reloadWhenForgotten(id);
}

async function open() {
  const waitNote = () => fill("#message .lead", "Waiting for the server. The ratings are safe.");
  offerActions();
  offerMethods();
  if (outbox.unconfirmed(id).length) waitNote();
  await outbox.confirmed(id);
  // The page of a private set names no scales: they take the token.
  offerScales(scales ?? (token ? (await requestPatiently(sessionPath, { token }, waitNote)).scales : []));
  if (!scales && !token) throw new Error("This result is private. It opens only in the browser that gave the ratings.");
  report = await requestPatiently(reportPath(choice), { token }, waitNote);
  viewer.addEventListener("change", () => figures.show(report));
  show();
  find("#message", HTMLElement).hidden = true;
  find("#result", HTMLElement).hidden = false;
  // The result stands without the crowd, so a failure here is no reason to replace it with a message.
  const crowd = await request(axisPath("crowd", choice), { token }).catch(() => null);
  if (crowd) showCrowd(viewer, crowd);
}

open().catch((error) => {
  fill("#message h1", "No axis to show");
  fill("#message .lead", messageOf(error));
  const actions = find("#message .row", HTMLElement);
  if (token) actions.append(find("#delete", HTMLElement));
  actions.hidden = false;
});

// A page restored by the Back button may have missed ratings.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
