// What a task can put on the page: its own screen, and a pause with instructions.

import { element, find, fromServer, say } from "../lib/dom.js";

const frame = find("#rating", HTMLElement);

/**
 * The markup of `templates/screens/NAME.html`, put on the page when first asked for. It is empty without that file.
 * @param {string} name
 */
export function screenNamed(name) {
  if (!frame.querySelector(`[data-screen=${name}]`)) {
    const markup = document.querySelector(`#screen-${name}`);
    const content = markup instanceof HTMLTemplateElement ? markup.content : "";
    frame.prepend(element("div", { "data-screen": name, hidden: "" }, content));
  }
  return find(`[data-screen=${name}]`, HTMLElement, frame);
}

/** Shows that screen and no other. @param {string} name */
export function showScreen(name) {
  const screen = screenNamed(name);
  if (!screen.hidden) return screen;
  for (const each of frame.querySelectorAll("[data-screen]")) each.toggleAttribute("hidden", each !== screen);
  const heading = screen.querySelector("h1[tabindex]");
  if (heading instanceof HTMLElement) heading.focus();
  return screen;
}

/**
 * Resolves when the person goes on, and never if the signal comes first.
 * @param {{progress: string, heading: string, instructions: string, next: Node}} content The instructions are the server's HTML.
 * @param {AbortSignal} signal
 */
export function showInterlude({ progress, heading, instructions, next }, signal) {
  const dialog = find("#interlude", HTMLDialogElement);
  say("#interlude .eyebrow", progress);
  say("#interlude h2", heading);
  Object.assign(find("#instructions", HTMLElement), { hidden: !instructions }).replaceChildren(...fromServer(instructions));
  find("#next", HTMLElement).replaceChildren(next);
  dialog.showModal();
  dialog.scrollTop = 0; // Focusing the button would skip the start of long instructions.
  signal.addEventListener("abort", () => dialog.close());
  // The event for an interlude that was left comes late, when the next may be open.
  return new Promise((resolve) => dialog.addEventListener("close", () => dialog.open || resolve(null), { signal }));
}
