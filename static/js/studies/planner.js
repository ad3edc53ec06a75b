// How many participants a study needs.

import { request } from "../lib/api.js";
import { element, find } from "../lib/dom.js";
import { clearProblems, showProblems } from "../lib/problems.js";

const form = find("#planner", HTMLFormElement);
let latest = 0;

form.addEventListener("submit", async () => {
  const query = new URLSearchParams();
  for (const [name, value] of new FormData(form)) if (value) query.set(name, String(value));
  const turn = ++latest;
  clearProblems(form);
  const lines = await request(`${form.dataset.path}?${query}`).then(
    (/** @type {{sentences: string[]}} */ { sentences }) => sentences.map((text) => element("p", {}, text)),
    (error) => [element("p", { class: "notice bad" }, showProblems(form, error))],
  );
  if (turn === latest) find("#plan", HTMLElement).replaceChildren(...lines);
});
