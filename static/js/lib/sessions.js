// The sessions whose tokens this browser holds.

import { siteUrl } from "./api.js";
import { browserStore, tabStore } from "./storage.js";

/** @typedef {{id: string, token: string, title: string, study: string | null, keepsIdentifier?: boolean, usedAt: number}} Remembered */

/**
 * Tells apart the people who use one browser for one study.
 * @param {string} code
 * @param {string | null} participant
 */
export const enrolmentKey = (code, participant) => `${code}/${participant?.toLowerCase() ?? ""}`;

/** Notes that the person at this tab owns the session. @param {string} id */
export const markOwner = (id) => tabStore.set(`owner.${id}`, true);

/** False when only the browser knows the session, so that someone else may be sitting here now. @param {string} id */
export const ownerIsHere = (id) => tabStore.get(`owner.${id}`) === true;

/** @param {string} id */
export const holds = (id) => browserStore.get(`session.${id}`) !== null;

/** @param {Pick<import("../runner/run.js").Session, "id" | "token" | "scales" | "study">} session */
export function remember({ id, token, scales, study }) {
  const key = study && enrolmentKey(study.code, study.participant);
  const title = study?.title ?? scales[0]?.attribute ?? "";
  browserStore.set(`session.${id}`, { id, token, title, study: key, keepsIdentifier: study?.keeps_identifier, usedAt: Date.now() });
  if (key) browserStore.set(`joining.${key}`, undefined);
  markOwner(id);
}

/** The shared result that a session was started to compare with. @param {string} id @returns {Record<string, string> | null} */
export const comparedWith = (id) => browserStore.get(`compared.${id}`);

/** If this page's address names a shared result, and the new session is on its scale. @param {string} id @param {Record<string, unknown>} scale */
export function rememberComparison(id, scale) {
  const asked = Object.fromEntries(new URLSearchParams(location.search));
  const isSame = ["attribute", "low_label", "high_label"].every((name) => asked[name] === scale[name]);
  if (asked.with && isSame) browserStore.set(`compared.${id}`, { with: asked.with, with_scale: asked.with_scale ?? "0" });
}

/** What waits in the outbox has its own copy of the token, and is still sent. @param {string} id */
export function forget(id) {
  for (const kind of ["session", "compared"]) browserStore.set(`${kind}.${id}`, undefined);
  for (const kind of ["owner", "draft"]) tabStore.set(`${kind}.${id}`, undefined);
}

/** @returns {Remembered[]} The most recent first. */
export function rememberedSessions() {
  return browserStore
    .keys("session.")
    .map((key) => browserStore.get(key))
    .sort((a, b) => b.usedAt - a.usedAt);
}

/**
 * A session's token, from a private link or from storage. It is taken out of the address bar, so that
 * copying the address never passes it on.
 * @param {string} id
 * @returns {string | null}
 */
export function tokenFor(id) {
  // A link copied out of a sentence may end in its punctuation.
  const linked = location.hash.match(/[#&]token=([\w-]+)/)?.[1];
  // A mangled link must not cost this browser the token that it has.
  if (linked && !holds(id)) remember({ id, token: linked, scales: [], study: null });
  const token = browserStore.get(`session.${id}`)?.token ?? null;
  if (linked === token) markOwner(id);
  if (linked) history.replaceState(history.state, "", location.pathname + location.search);
  return token;
}

/**
 * @param {string} id
 * @param {string} token
 */
export const privateLink = (id, token) => `${location.origin}${siteUrl(`/rate/${id}`)}#token=${token}`;

/**
 * Goes to another page of a session, carrying the token along where storage cannot.
 * @param {string} path
 * @param {string} token
 * @param {"assign" | "replace"} [how] A page that would only send the Back button forwards again is replaced.
 */
export function goWithToken(path, token, how = "assign") {
  location[how](siteUrl(path) + (browserStore.shared ? "" : `#token=${token}`));
}
