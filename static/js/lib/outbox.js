// Each rating waits here, in storage, until the server has confirmed it.

import { backOff, isFinal, messageOf, send } from "./api.js";
import { browserStore } from "./storage.js";

/**
 * @typedef {{value: number, response_ms?: number, hidden_ms?: number, details?: Record<string, number>}} Answer
 * @typedef {{id: string, token: string, trial: number, answer: Answer | null, postedAt: number}} Entry
 */

/** @returns {{key: string, entry: Entry}[]} The oldest first. */
function waiting(id = "") {
  return browserStore
    .keys(`outbox.${id}`)
    .map((key) => ({ key, entry: browserStore.get(key) }))
    .filter(({ entry }) => entry)
    .sort((a, b) => a.entry.postedAt - b.entry.postedAt);
}

/** Sends "change" whenever `stalled`, `refusal` or what waits has changed. */
class Outbox extends EventTarget {
  /** Whether the last attempt failed to reach the server. */
  stalled = false;
  /** @type {{id: string, message: string} | null} Why the server turned a rating down for good. */
  refusal = null;
  #sending = false;

  /**
   * A later answer to the same trial replaces one that still waits.
   * @param {{id: string, token: string}} session
   * @param {number} trial
   * @param {Answer | null} answer `null` takes the rating back.
   */
  post({ id, token }, trial, answer) {
    browserStore.set(`outbox.${id}.${trial}`, { id, token, trial, answer, postedAt: Date.now() });
    this.#changed();
    this.flush();
  }

  /**
   * @param {string} id
   * @returns {Map<number, Answer | null>} By trial, what the server may not have yet.
   */
  unconfirmed(id) {
    return new Map(waiting(id).map(({ entry }) => [entry.trial, entry.answer]));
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
    const { id, token, trial, answer } = oldest.entry;
    try {
      const options = { method: answer ? "PUT" : "DELETE", token, body: answer ?? undefined, keepalive: true };
      const response = await send(`/api/v1/sessions/${id}/ratings/${trial}`, options);
      // A hotel's sign-in page answers 200 to everything.
      if (response.status !== 204) return false;
    } catch (error) {
      if (!isFinal(error)) return false;
      this.refusal = { id, message: messageOf(error) };
    }
    const unchanged = JSON.stringify(browserStore.get(oldest.key)) === JSON.stringify(oldest.entry);
    if (unchanged) browserStore.set(oldest.key, undefined);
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
