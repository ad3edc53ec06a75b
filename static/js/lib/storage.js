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
  /** @type {Record<string, string>} */
  #contents;
  #persist = () => {};

  /**
   * Where storage is blocked, as in some frames, the history entry stands in: it outlives a reload.
   * @param {Storage | null} storage
   * @param {string} scope
   */
  constructor(storage, scope) {
    /** Whether other pages of the site see what this one keeps. */
    this.shared = storage !== null;
    this.#contents = storage ?? history.state?.[scope] ?? {};
    if (storage) return;
    this.#persist = () => history.replaceState({ ...history.state, [scope]: this.#contents }, "");
    // A link within the page makes a new entry, which starts empty.
    addEventListener("hashchange", this.#persist);
  }

  /**
   * @param {string} key
   * @returns {any}
   */
  get(key) {
    return JSON.parse(this.#contents[PREFIX + key] ?? "null");
  }

  /**
   * @param {string} key
   * @param {unknown} value `undefined` removes the key.
   */
  set(key, value) {
    if (value === undefined) delete this.#contents[PREFIX + key];
    else this.#contents[PREFIX + key] = JSON.stringify(value);
    this.#persist();
  }

  /** @param {string} start */
  keys(start) {
    return Object.keys(this.#contents)
      .filter((key) => key.startsWith(PREFIX + start))
      .map((key) => key.slice(PREFIX.length));
  }
}

export const browserStore = new Store(usable(() => localStorage), "browser");
export const tabStore = new Store(usable(() => sessionStorage), "tab");
