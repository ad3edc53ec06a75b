// Sharing, copying and deleting a study, and erasing its participants.

import { messageOf, request, siteUrl } from "../lib/api.js";
import { find, offerCopy } from "../lib/dom.js";

/**
 * Runs an action on an event, if the page has the control, and reports in the control's card.
 * @param {string} selector
 * @param {string} type
 * @param {(control: Element) => Promise<string | void>} action Resolves with what to say.
 */
function offer(selector, type, action) {
  const control = document.querySelector(selector);
  control?.addEventListener(type, async (event) => {
    if (type === "submit") event.preventDefault();
    const notice = find("[role=status]", HTMLElement, control.closest(".card") ?? document);
    try {
      notice.textContent = (await action(control)) ?? "";
      notice.className = "notice good";
    } catch (error) {
      // The tick must show what the server has.
      if (type === "change" && event.target instanceof HTMLInputElement) event.target.checked = !event.target.checked;
      notice.textContent = messageOf(error);
      notice.className = "notice bad";
    }
  });
}

/** @param {string} api The study's path. */
export function offerManagement(api) {
  const link = find("#link", HTMLInputElement);
  const platform = find("#platform", HTMLSelectElement);
  platform.addEventListener("change", () => {
    link.value = (platform.selectedOptions[0].dataset.snippet ?? "LINK").replace("LINK", link.defaultValue + platform.value);
  });
  offerCopy(find("#copy-link", HTMLButtonElement), link);

  offer("#joins-pool", "change", async (box) => {
    const { joins_pool } = await request(api, { method: "PATCH", body: { joins_pool: box.matches(":checked") } });
    return joins_pool ? box.getAttribute("data-joined") ?? "" : "These ratings now stay within the study.";
  });
  offer("#shares", "change", async (group) => {
    const names = [...group.querySelectorAll("input")].filter(({ checked }) => checked).map(({ value }) => value);
    await request(`${api}/shares`, { method: "PUT", body: { names } });
    return names.length ? `Shared with ${names.join(", ")}.` : "Shared with nobody.";
  });
  offer("#erase", "submit", async (form) => {
    find("#erased-name", HTMLElement).textContent = find("input", HTMLInputElement, form).value;
    find("#erasure", HTMLDialogElement).showModal();
  });
  offer("#really-erase", "click", async () => {
    const input = find("#erase input", HTMLInputElement);
    const { erased } = await request(`${api}/erasures`, { method: "POST", body: { participant: input.value } });
    input.value = "";
    return `Erased ${erased === 1 ? "1 session and its" : `${erased} sessions and their`} ratings.`;
  });
  /** @type {Promise<{code: string}> | null} A second click waits for the first one's copy. */
  let copying = null;
  addEventListener("pageshow", () => (copying = null));
  offer("#copy-study", "click", async () => {
    copying ??= request(`${api}/copy`, { method: "POST" });
    const { code } = await copying.catch((error) => {
      copying = null;
      throw error;
    });
    location.assign(siteUrl(`/research/studies/${code}/edit`));
  });
  offer("#delete-study", "click", async () => find("#deletion", HTMLDialogElement).showModal());
  offer("#really-delete", "click", async () => {
    await request(api, { method: "DELETE" });
    location.assign(siteUrl("/research/studies"));
  });
}
