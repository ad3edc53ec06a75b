// Talking to the server.

import { _, keepLanguage } from "./i18n.js";

const TIMEOUT_MS = 20_000;
/** For work that waits its turn on the server, such as drawing a film. */
export const QUEUED_MS = 600_000;

/** @param {string} path A path such as `/about`, which gets the site's prefix and a page's language. */
export const siteUrl = (path) => document.documentElement.dataset.root + (path.startsWith("/api/") ? path : keepLanguage(path));

let hasTyped = false;
addEventListener("input", (event) => (hasTyped ||= event instanceof InputEvent));

export class ApiError extends Error {
  /**
   * @param {string} message A sentence to show.
   * @param {number} status 0 if the server was not reached.
   * @param {string | null} [field]
   */
  constructor(message, status, field = null) {
    super(message);
    this.status = status;
    this.field = field;
    /** Whether Eigenwalker itself said no for good, unlike a proxy or a network that may recover. */
    this.final = false;
  }
}

/** @typedef {{method?: string, token?: string | null, body?: unknown, keepalive?: boolean, timeoutMs?: number}} Options */

/**
 * A successful response, or an ApiError.
 * @param {string} path
 * @param {Options} [options]
 */
export async function send(path, { method = "GET", token, body, keepalive, timeoutMs = TIMEOUT_MS } = {}) {
  const headers = new Headers({ "Accept-Language": document.documentElement.lang });
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (body !== undefined) headers.set("Content-Type", "application/json");
  const patience = new AbortController();
  setTimeout(() => patience.abort(), timeoutMs);
  const { signal } = patience;
  const response = await fetch(siteUrl(path), { method, headers, keepalive, signal, body: JSON.stringify(body) }).catch(
    () => Promise.reject(new ApiError(_("The server cannot be reached. Check your connection and try again."), 0)),
  );
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  // A researcher's page leads to the sign-in once it is loaded again.
  if (refusal?.field === "sign_in" && !hasTyped) location.reload();
  const error = new ApiError(refusal?.detail ?? _("The server did not answer properly."), response.status, refusal?.field);
  error.final = refusal?.field !== undefined && [401, 403, 404, 409, 422].includes(response.status);
  throw error;
}

/**
 * The JSON of a successful response, or null if it has no body.
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function request(path, options) {
  const response = await send(path, options);
  return response.status === 204 ? null : response.json();
}

/** @param {unknown} error @returns {error is ApiError} */
export const isFinal = (error) => error instanceof ApiError && error.final;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Waits longer after each failure, but no longer than the network is away.
 * @param {number} failures
 * @returns {Promise<void>}
 */
export function backOff(failures) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      removeEventListener("online", wake);
      resolve();
    };
    // The random share keeps a class from returning all at once.
    const timer = setTimeout(wake, Math.min(250 * 2 ** failures, 4000) * (0.5 + Math.random() / 2));
    addEventListener("online", wake);
  });
}

/**
 * Like `request`, but tries until the server answers.
 * @param {string} path
 * @param {Options} [options]
 * @param {() => void} [onFailure]
 * @returns {Promise<any>}
 */
export async function requestPatiently(path, options, onFailure) {
  for (let failures = 0; ; failures++) {
    try {
      return await request(path, options);
    } catch (error) {
      if (isFinal(error)) throw error;
      onFailure?.();
      await backOff(failures);
    }
  }
}
