// Deleting a session, after asking.

import { messageOf, request, siteUrl } from "./api.js";
import { find } from "./dom.js";
import { forget } from "./sessions.js";

/**
 * The page includes `delete_dialog.html`.
 * @param {HTMLButtonElement} button
 * @param {{id: string, token: string}} session
 */
export function offerDeletion(button, { id, token }) {
  const dialog = find("#deletion", HTMLDialogElement);
  button.addEventListener("click", () => dialog.showModal());
  find(".danger", HTMLButtonElement, dialog).addEventListener("click", async () => {
    try {
      await request(`/api/v1/sessions/${id}`, { method: "DELETE", token });
      forget(id);
      location.replace(siteUrl("/#deleted"));
    } catch (error) {
      find(".notice", HTMLElement, dialog).textContent = messageOf(error);
    }
  });
}
