// A button with `data-copy` copies the input that it names.

import { find, offerCopy } from "../lib/dom.js";

for (const button of document.querySelectorAll("button")) {
  if (button.dataset.copy) offerCopy(button, find(button.dataset.copy, HTMLInputElement));
}

// A second click would make a second token or invitation, and show only that one.
for (const form of document.querySelectorAll("form[data-once]")) {
  form.addEventListener("submit", () => (find("button", HTMLButtonElement, form).disabled = true));
  addEventListener("pageshow", () => (find("button", HTMLButtonElement, form).disabled = false));
}
