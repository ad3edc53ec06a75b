// How many participants a study needs.

import { messageOf, request } from "../lib/api.js";
import { element, find } from "../lib/dom.js";

const form = find("#planner", HTMLFormElement);
let latest = 0;

form.addEventListener("submit", async () => {
  const query = new URLSearchParams();
  for (const [name, value] of new FormData(form)) if (value) query.set(name, String(value));
  const turn = ++latest;
  const lines = await request(`${form.dataset.path}?${query}`).then(
    (/** @type {{sentences: string[]}} */ { sentences }) => sentences.map((text) => element("p", {}, text)),
    (error) => [element("p", { class: "notice bad" }, messageOf(error))],
  );
  if (turn === latest) find("#plan", HTMLElement).replaceChildren(...lines);
});
