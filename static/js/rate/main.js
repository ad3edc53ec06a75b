// The rating page: find out whose session this is, then run it.

import { isFinal, messageOf, requestPatiently, siteUrl } from "../lib/api.js";
import { offerDeletion } from "../lib/deletion.js";
import { find, offerCopy, pageData, say } from "../lib/dom.js";
import { outbox } from "../lib/outbox.js";
import { forget, goWithToken, ownerIsHere, privateLink, rememberedSessions, tokenFor } from "../lib/sessions.js";
import { pageOf, rememberSession } from "../lib/start.js";
import { rateWalkers } from "./rating.js";
import { Run } from "./run.js";

/** @param {string} id */
function showOnly(id) {
  for (const part of document.querySelectorAll("main > :is(section, div)")) part.toggleAttribute("hidden", part.id !== id);
}

/** @param {string} message */
function giveUp(message) {
  showOnly("message");
  say("#message .lead", message);
  find("#message a", HTMLElement).hidden = false;
}

function confirmOwner() {
  showOnly("who");
  find("#someone-else", HTMLButtonElement).addEventListener("click", () => {
    for (const { id } of rememberedSessions()) forget(id);
    location.replace(siteUrl("/"));
  });
  return new Promise((resolve) => find("#continue", HTMLButtonElement).addEventListener("click", resolve));
}

/** @param {import("./run.js").Session} session */
function offerLater(session) {
  const link = find("#private-link", HTMLInputElement);
  link.value = privateLink(session.id, session.token);
  offerCopy(find("#copy-link", HTMLButtonElement), link);
  if (session.expires_at) {
    const day = new Date(session.expires_at).toLocaleDateString("en", { dateStyle: "long" });
    say("#expiry", `This session will be deleted on ${day}.`);
  }
  const dialog = find("#later-dialog", HTMLDialogElement);
  find("#later", HTMLButtonElement).addEventListener("click", () => dialog.showModal());
  offerDeletion(find("#delete", HTMLButtonElement), session);
}

/** @param {string} id */
async function open(id) {
  const token = tokenFor(id);
  if (!token) return giveUp("This browser does not hold that session. Open its private link to continue here.");
  if (!ownerIsHere(id)) await confirmOwner();
  showOnly("message");
  const unconfirmed = outbox.unconfirmed(id);
  const waitNote = () => say("#message .lead", "Waiting for the server. Your ratings are safe.");
  const session = { ...(await requestPatiently(`/api/v1/sessions/${id}`, { token }, waitNote)), token };
  rememberSession(session);
  if (session.task === "form") return goWithToken(pageOf(session), token);
  // A study should not invite people to wander off.
  find(".site-header nav", HTMLElement).hidden = session.study !== null;
  offerLater(session);
  showOnly("rating");
  rateWalkers(new Run(session, unconfirmed));
}

const { id, preview } = pageData();
if (preview) {
  find("#later", HTMLButtonElement).hidden = find("#saving", HTMLElement).hidden = true;
  showOnly("rating");
  rateWalkers(new Run(preview, new Map()));
} else {
  open(id).catch((error) => {
    if (isFinal(error)) forget(id);
    giveUp(messageOf(error));
  });
}

// A page restored by the Back button, or given a private link in its address bar, is out of date.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("hashchange", () => location.hash.includes("token=") && location.reload());
