// The result page, for its owner and for anyone who has its link.

import { endsOf, fromAverage } from "../axis-viewer.js";
import { messageOf, request, requestPatiently } from "../lib/api.js";
import { element, find, say } from "../lib/dom.js";
import { _ } from "../lib/i18n.js";
import { outbox } from "../lib/outbox.js";
import { claim, offerDeletion, reloadWhenForgotten } from "../lib/ownership.js";
import { goWithToken, rememberedSessions } from "../lib/sessions.js";
import { page, showOpening, viewer } from "./opening.js";
import { ENDS, fill, hasNoDirection, isClear } from "./report.js";
import { offerSharing } from "./sharing.js";
import { axisPath, choice, sessionPath } from "./source.js";

/** @typedef {import("./source.js").Shown} Shown */

/** The code and the data of a folded part load when it is first opened. */
const FOLDS = { examples: () => import("./examples.js"), changes: () => import("./changes.js"), evidence: () => import("./evidence.js") };

const { id, shared } = page;
const lacksRatings = outbox.unconfirmed(id).length > 0;
const token = await claim(id);

/** @param {Element} link @param {string} path */
function carryToken(link, path) {
  if (!token) return;
  link.addEventListener("click", (event) => {
    event.preventDefault();
    goWithToken(path, token);
  });
}

/** @param {{attribute: string, condition?: string}[]} all */
function offerScales(all) {
  /** @type {Record<string, string | undefined>} */
  const conditions = {
    ...{ size_normalised: _("size normalised"), kinematics_only: _("kinematics only"), structure_only: _("structure only") },
    ...{ inverted: _("inverted"), scrambled: _("scrambled") },
  };
  const links = all.map(({ attribute, condition = "" }, scale) => {
    const link = element("a", { class: "button chip", href: `?scale=${scale}`, dir: "auto" }, [attribute, conditions[condition]].filter(Boolean).join(" · "));
    if (scale === Number(choice().scale ?? 0)) link.setAttribute("aria-current", "page");
    carryToken(link, `/result/${id}?scale=${scale}`);
    return link;
  });
  fill("#scales", ...links);
  find("#scales", HTMLElement).hidden = all.length < 2;
}

function offerOwnersActions() {
  for (const link of document.querySelectorAll("[data-rate-more]")) carryToken(link, `/rate/${id}`);
  carryToken(find("#test-axis a", HTMLElement), `/rate/${id}?check`);
  // A study's last page holds the completion code.
  const back = find("#back", HTMLElement);
  back.hidden = !rememberedSessions().some((session) => session.id === id && session.study);
  carryToken(back, `/done/${id}`);
  offerDeletion(find("#delete", HTMLButtonElement), id);
  reloadWhenForgotten(id);
}

/** A weak result leads back to the walkers, and a clear one on to sharing. @param {Shown} shown */
function leadOn({ report }) {
  const rateMore = find("#rate-more", HTMLElement);
  rateMore.hidden = report.n_unrated === 0;
  const next = find("#back", HTMLElement).hidden && (isClear(report) || rateMore.hidden ? "#share" : "#rate-more");
  if (next) document.querySelector(next)?.classList.add("primary");
}

/** @param {Shown} shown */
function showEnds(shown) {
  for (const end of ENDS) {
    const player = viewer.companion(find(`#ends [data-end=${end}] canvas`, HTMLCanvasElement));
    const place = () => {
      const alpha = endsOf(shown.report)[end];
      viewer.place(player, alpha);
      say(`#ends [data-end=${end}] .distance`, fromAverage(alpha));
    };
    viewer.addEventListener("change", place);
    place();
  }
  viewer.addPartSwitch(find("#ends", HTMLElement));
}

/** @param {Shown} shown */
function offerFolds(shown) {
  for (const [name, load] of Object.entries(FOLDS)) {
    const fold = find(`#${name}`, HTMLDetailsElement);
    let filled = false;
    const fillOnce = async () => {
      if (!fold.open || filled) return;
      filled = true;
      say(`#${name} > .notice`, "");
      try {
        await (await load()).show(shown);
      } catch {
        filled = false;
        say(`#${name} > .notice`, _("This part could not be loaded. Check your connection and reload the page."));
      }
    };
    fold.addEventListener("toggle", fillOnce);
    fillOnce();
  }
  if (!hasNoDirection(shown.report)) return;
  // Where no direction fits, the recorded walkers are the real answer and go first.
  const examples = find("#examples", HTMLDetailsElement);
  find("#ends", HTMLElement).before(examples);
  examples.open = true;
}

/** @param {Shown} shown */
function offerDownloads(shown) {
  for (const button of document.querySelectorAll("button")) {
    const kind = button.dataset.download;
    if (!kind) continue;
    button.addEventListener("click", async () => {
      if (button.hasAttribute("aria-busy")) return;
      button.setAttribute("aria-busy", "true");
      say("#download-note", _("Preparing the file…"));
      const saving = import("./downloads.js").then(({ save }) => save(kind, shown));
      say("#download-note", await saving.then(() => "", messageOf));
      button.removeAttribute("aria-busy");
    });
  }
}

async function fetchReport() {
  if (shared?.report && !lacksRatings) return shared.report;
  const waitNote = () => say("#message .lead", _("Waiting for the server. The ratings are safe."));
  [find("#result", HTMLElement).hidden, find("#message", HTMLElement).hidden] = [true, false];
  if (lacksRatings) waitNote();
  await outbox.confirmed(id);
  if (!shared && !token) throw new Error(_("This result is private. It opens only in the browser that gave the ratings."));
  if (!shared) offerScales((await requestPatiently(sessionPath, { token }, waitNote)).scales);
  return requestPatiently(axisPath("axis"), { token }, waitNote);
}

async function open() {
  find(".result", HTMLElement).classList.add(token ? "owner" : "guest");
  if (token) offerOwnersActions();
  if (shared) offerScales(shared.scales);
  const shown = { token, report: await fetchReport() };
  showOpening(shown.report);
  for (const offer of [leadOn, offerSharing, showEnds, offerFolds, offerDownloads]) offer(shown);
  // The result stands without the crowd, so a failure here is no reason to replace it with a message.
  request(axisPath("crowd"), { token })
    .then(async (crowd) => crowd && (await import("./crowd.js")).showCrowd(viewer, crowd))
    .catch(() => {});
}

open().catch((error) => {
  say("#message h1", _("No axis to show"));
  say("#message .lead", messageOf(error));
  const actions = find("#message .row", HTMLElement);
  actions.append(find("#delete", HTMLElement));
  actions.hidden = false;
});

// A page restored by the Back button may have missed ratings.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
