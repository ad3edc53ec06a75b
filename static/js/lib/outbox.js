// Each answer waits here, in storage, until the server has confirmed it.

import { backOff, isFinal, send } from "./api.js";
import { browserStore } from "./storage.js";

/**
 * @typedef {{value: unknown, response_ms?: number, hidden_ms?: number, details?: Record<string, number>}} Answer
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} token
 * @property {number} trial
 * @property {Answer | null} answer Null takes the answer back.
 * @property {number} postedAt Also the order of one writer's changes to a trial.
 * @property {number} [part] Version 0.1 stored none of these three.
 * @property {number} [seen] The session's revision as the page knew it.
 * @property {number} [writer]
 */

/** @returns {{key: string, entry: Entry}[]} The oldest first. */
function waiting(id = "") {
  return browserStore
    .keys(`outbox.${id}`)
    .map((key) => ({ key, entry: browserStore.get(key) }))
    .filter(({ entry }) => entry)
    .sort((a, b) => a.entry.postedAt - b.entry.postedAt);
}

/** Sends "change" whenever `stalled` or what waits has changed. */
class Outbox extends EventTarget {
  /** Whether the last attempt failed to reach the server. */
  stalled = false;
  /** @type {Map<string, (error: import("./api.js").ApiError) => void>} */
  #onRefusal = new Map();
  #sending = false;

  /**
   * @param {string} id
   * @param {(error: import("./api.js").ApiError) => void} listener Hears of each answer that is turned down for good.
   */
  onRefusal(id, listener) {
    this.#onRefusal.set(id, listener);
  }

  /** A later answer to the same trial replaces one that still waits. @param {Entry} entry */
  post(entry) {
    browserStore.set(`outbox.${entry.id}.${entry.trial}${entry.part ? `.${entry.part}` : ""}`, entry);
    this.#changed();
    this.flush();
  }

  /**
   * @param {string} id
   * @returns {Entry[]} What the server may not have yet.
   */
  unconfirmed(id) {
    return waiting(id).map(({ entry }) => entry);
  }

  /**
   * Resolves once nothing of this session waits.
   * @param {string} id
   */
  async confirmed(id) {
    this.flush();
    while (waiting(id).length > 0) {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
  }

  /** Sends what waits, from any session, one at a time so that changes arrive in their order. */
  async flush() {
    if (this.#sending) return;
    this.#sending = true;
    for (let failures = 0; waiting().length > 0; ) {
      // The lock, where there is one, keeps that order across tabs.
      const attempt = () => this.#sendOldest();
      this.stalled = !(await (navigator.locks?.request("eigenwalker.outbox", attempt).catch(attempt) ?? attempt()));
      this.#changed();
      failures = this.stalled ? failures + 1 : 0;
      if (this.stalled) await backOff(failures);
    }
    this.stalled = this.#sending = false;
    this.#changed();
  }

  /** @returns {Promise<boolean>} Whether the server gave its answer. */
  async #sendOldest() {
    const [oldest] = waiting();
    if (!oldest) return true;
    const { id, token, trial, answer, postedAt, part = 0, seen = 0, writer = 1 } = oldest.entry;
    let refusal;
    try {
      // A request that may outlive the page is limited to 64 kB, which a page of questions can pass.
      const options = { method: answer ? "PUT" : "DELETE", token, body: answer ?? undefined, keepalive: typeof answer?.value !== "object" };
      const response = await send(`/api/v1/sessions/${id}/ratings/${trial}?part=${part}&seen=${seen}&writer=${writer}&sequence=${postedAt}`, options);
      // A hotel's sign-in page answers 200 to everything.
      if (response.status !== 204) return false;
    } catch (error) {
      if (!isFinal(error)) return false;
      refusal = error;
    }
    const unchanged = JSON.stringify(browserStore.get(oldest.key)) === JSON.stringify(oldest.entry);
    if (unchanged) browserStore.set(oldest.key, undefined);
    if (refusal) this.#onRefusal.get(id)?.(refusal);
    return true;
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

export const outbox = new Outbox();
outbox.flush();

addEventListener("beforeunload", (event) => {
  if (!browserStore.shared && waiting().length > 0) event.preventDefault();
});
