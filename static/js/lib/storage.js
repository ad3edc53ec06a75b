// What the browser keeps between page loads.

const PREFIX = "eigenwalker.";

/** @param {() => Storage} open */
function usable(open) {
  try {
    open().setItem(`${PREFIX}probe`, "");
    open().removeItem(`${PREFIX}probe`);
    return open();
  } catch {
    return null;
  }
}

class Store {
  #storage;
  #scope;

  /**
   * Where storage is blocked, as in some frames, the history entry stands in: it outlives a reload.
   * @param {Storage | null} storage
   * @param {string} scope
   */
  constructor(storage, scope) {
    this.#storage = storage;
    this.#scope = scope;
  }

  /** Whether other pages of the site see what this one keeps. */
  get shared() {
    return this.#storage !== null;
  }

  /** @returns {Record<string, string>} */
  #contents() {
    return this.#storage ?? history.state?.[this.#scope] ?? {};
  }

  /**
   * @param {string} key
   * @returns {any}
   */
  get(key) {
    return JSON.parse(this.#contents()[PREFIX + key] ?? "null");
  }

  /**
   * @param {string} key
   * @param {unknown} value `undefined` removes the key.
   */
  set(key, value) {
    const contents = this.#contents();
    if (value === undefined) delete contents[PREFIX + key];
    else contents[PREFIX + key] = JSON.stringify(value);
    if (!this.#storage) history.replaceState({ ...history.state, [this.#scope]: contents }, "");
  }

  /** @param {string} start */
  keys(start) {
    return Object.keys(this.#contents())
      .filter((key) => key.startsWith(PREFIX + start))
      .map((key) => key.slice(PREFIX.length));
  }
}

export const browserStore = new Store(usable(() => localStorage), "browser");
export const tabStore = new Store(usable(() => sessionStorage), "tab");
