// The list of studies: making one from a file.

import { messageOf, siteUrl } from "../lib/api.js";
import { find } from "../lib/dom.js";

const input = find("#file", HTMLInputElement);

/** The file goes as it is, because the server works out its encoding. @param {File} file */
async function importStudy(file) {
  const response = await fetch(siteUrl("/api/v1/research/studies/import"), { method: "POST", body: file });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.detail);
  location.assign(siteUrl(`/research/studies/${reply.code}`));
}

input.addEventListener("change", async () => {
  const file = input.files?.[0];
  if (!file) return;
  await importStudy(file).catch((error) => (find("#problem", HTMLElement).textContent = messageOf(error)));
  input.value = ""; // So that the same file can be chosen again once it is mended.
});
