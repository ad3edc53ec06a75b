// Finding and making elements.

import { _ } from "./i18n.js";

/**
 * The element that a selector names, which must exist and be of this type.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page has no ${selector}.`);
  return found;
}

/**
 * A new element. Strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Only for markup that the server has made, and so has escaped. @param {string} html */
export const fromServer = (html) => new DOMParser().parseFromString(html, "text/html").body.childNodes;

/**
 * Sets an element's text. Unchanged text is left alone, or a screen reader would say it again.
 * @param {string} selector
 * @param {string} text
 */
export function say(selector, text) {
  const place = find(selector, HTMLElement);
  if (place.textContent !== text) place.textContent = text;
}

/**
 * What the template passed to `page_data`.
 * @returns {any}
 */
export function pageData(id = "page-data") {
  return JSON.parse(find(`#${id}`, HTMLScriptElement).text);
}

/**
 * Makes a button copy the text of an input, and say so.
 * @param {HTMLButtonElement} button
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 */
export function offerCopy(button, input) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    input.select();
    try {
      await navigator.clipboard.writeText(input.value);
      button.textContent = _("Copied");
    } catch {
      // Frames and pages without TLS have no clipboard.
      button.textContent = _("Selected: now copy it");
    }
    setTimeout(() => (button.textContent = label), 2500);
  });
}
