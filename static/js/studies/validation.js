// A validation study's finding. It is worked out anew only when those who count have changed.

import { messageOf, QUEUED_MS, send } from "../lib/api.js";
import { element, find, pageData } from "../lib/dom.js";

const RETRY_MS = 5000;

const panel = find("#finding", HTMLElement);
let [wanted, shown, busy] = ["", "", false];

async function refresh() {
  if (busy || wanted === shown) return;
  const asked = wanted;
  busy = true;
  try {
    const markup = await (await send(`/research/studies/${pageData().code}/results`, { timeoutMs: QUEUED_MS })).text();
    panel.replaceChildren(...new DOMParser().parseFromString(markup, "text/html").body.children);
    shown = asked;
  } catch (error) {
    panel.replaceChildren(element("p", { class: "notice bad", role: "alert" }, messageOf(error)));
  }
  busy = false;
  setTimeout(refresh, shown === asked ? 0 : RETRY_MS);
}

addEventListener("news", (event) => {
  wanted = /** @type {CustomEvent} */ (event).detail.analysed;
  refresh();
});
