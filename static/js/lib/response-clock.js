// Response time, which stands still while the page is hidden.

export class ResponseClock {
  #startedAt = 0;
  #hiddenMs = 0;
  /** @type {number | null} */
  #hiddenSince = null;

  constructor() {
    document.addEventListener("visibilitychange", () => {
      this.#hiddenMs = this.hiddenMs;
      this.#hiddenSince = document.hidden ? performance.now() : null;
    });
  }

  start() {
    this.#startedAt = performance.now();
    this.#hiddenMs = 0;
    this.#hiddenSince = document.hidden ? this.#startedAt : null;
  }

  get hiddenMs() {
    return this.#hiddenMs + (this.#hiddenSince === null ? 0 : performance.now() - this.#hiddenSince);
  }

  get visibleMs() {
    return Math.max(0, performance.now() - this.#startedAt - this.hiddenMs);
  }

  /**
   * Acts once the page has been visible for this long since the start.
   * @param {number} ms
   * @param {AbortSignal} signal
   * @param {() => void} act
   */
  after(ms, signal, act) {
    if (signal.aborted) return;
    if (this.visibleMs >= ms) act();
    else setTimeout(() => this.after(ms, signal, act), ms - this.visibleMs);
  }

  /** The fields of an answer. */
  read() {
    return { response_ms: Math.round(this.visibleMs), hidden_ms: Math.round(this.hiddenMs) };
  }
}
