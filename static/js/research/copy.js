// A button with `data-copy` copies the input that it names.

import { find, offerCopy } from "../lib/dom.js";

for (const button of document.querySelectorAll("button")) {
  if (button.dataset.copy) offerCopy(button, find(button.dataset.copy, HTMLInputElement));
}
