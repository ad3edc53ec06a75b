// The review of an upload: each change goes to the server, which draws the proposal again.

import { messageOf, QUEUED_MS, request, send, siteUrl } from "../lib/api.js";
import { element, find, pageData, say } from "../lib/dom.js";

const { id } = pageData();
const path = `/research/set-uploads/${id}`;
const review = find("#review", HTMLElement);
/** Changes go one at a time, and a build waits for them. */
let pending = Promise.resolve();

/** @param {Element | null} control */
const keyOf = (control) => (control instanceof HTMLElement ? `${control.dataset.option} ${control.dataset.about}` : "");
/** The same control in the page as it is drawn now. @param {Element | null} old */
const twinOf = (old) => [...review.querySelectorAll("[data-option]")].find((control) => keyOf(control) === keyOf(old));

async function redraw() {
  const reply = await send(`${path}/review`, { timeoutMs: QUEUED_MS });
  const drawn = find("#review", HTMLElement, new DOMParser().parseFromString(await reply.text(), "text/html"));
  const open = new Set([...review.querySelectorAll("details[open]")].map((details) => details.id));
  for (const details of drawn.querySelectorAll("details")) details.open ||= open.has(details.id);
  const focused = document.activeElement;
  const before = focused?.getBoundingClientRect().top ?? 0;
  review.replaceChildren(...drawn.children);
  Object.assign(review.dataset, drawn.dataset);
  say("#summary", review.dataset.summary ?? "");
  const twin = twinOf(focused);
  if (!(twin instanceof HTMLElement)) return;
  // What was being typed meanwhile stays, and so does its place on the screen.
  if (focused instanceof HTMLInputElement && focused.value !== focused.defaultValue) Object.assign(twin, { value: focused.value });
  twin.closest("details")?.setAttribute("open", "");
  twin.focus({ preventScroll: true });
  scrollBy(0, twin.getBoundingClientRect().top - before);
}

/** @param {() => Promise<void>} step @param {HTMLInputElement} [changed] A refusal goes beside it. */
function inTurn(step, changed) {
  pending = pending.then(step).catch(async (error) => {
    say("#problem", messageOf(error));
    say("#summary", "");
    await redraw().catch(() => {});
    const twin = changed && twinOf(changed);
    if (twin instanceof HTMLInputElement) twin.value = `${changed?.value}`;
    twin?.closest("label")?.after(element("p", { class: "notice bad" }, messageOf(error)));
  });
}

review.addEventListener("change", ({ target }) => {
  const { dataset, value } = /** @type {HTMLInputElement} */ (target);
  const values = "several" in dataset ? value.split(";").map((code) => code.trim()) : [value];
  const body = { option: dataset.option, about: dataset.about, values };
  say("#problem", "");
  say("#summary", "Saving…");
  inTurn(() => request(`${path}/review`, { method: "PATCH", body, timeoutMs: QUEUED_MS }).then(redraw), /** @type {HTMLInputElement} */ (target));
});

find("#build", HTMLButtonElement).addEventListener("click", () => {
  say("#problem", "");
  inTurn(async () => {
    // A change that was still on its way has been refused.
    if (find("#problem", HTMLElement).textContent) return;
    await request(`${path}/build?revision=${review.dataset.revision}`, { method: "POST" });
    location.replace(siteUrl(`/research/sets#${id}`));
  });
});

say("#summary", review.dataset.summary ?? "");
