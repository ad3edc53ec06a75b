// The front page.

import { find, pageData } from "./lib/dom.js";
import { keepLanguage } from "./lib/i18n.js";
import "./lib/outbox.js"; // Sends what a closed tab left behind.
import { askWhoIsHere, offerDeletion } from "./lib/ownership.js";
import { unpack } from "./lib/packed.js";
import { offerPause } from "./lib/pause.js";
import { rememberedSessions } from "./lib/sessions.js";
import { startOnSubmit } from "./lib/start.js";
import { Player } from "./player.js";

const SCALE_FIELDS = ["attribute", "low_label", "high_label"];

const player = new Player(find("#walker", HTMLCanvasElement), { azimuth: 30, fieldMm: 2100, turnable: true });
player.show(unpack(pageData()), { phase: 0.2 });
offerPause(find("#pause", HTMLButtonElement), (paused) => player.set({ paused }));

const form = find("#start", HTMLFormElement);
const suggestions = [...find(".suggestions", HTMLElement).querySelectorAll("button")];
const query = new URLSearchParams(location.search);
/** @param {string} name */
const field = (name) => find(`[name=${name}]`, HTMLInputElement, form);
/** A suggestion, or the form itself, which has the scale that a link names. @type {HTMLElement} */
let chosen = form;
const isAsChosen = () => SCALE_FIELDS.every((name) => field(name).value === chosen.dataset[name]);
const mark = () => suggestions.forEach((each) => each.setAttribute("aria-pressed", String(each === chosen && isAsChosen())));

/** @param {HTMLElement} offer */
function choose(offer) {
  chosen = offer;
  for (const name of SCALE_FIELDS) field(name).value = offer.dataset[name] ?? "";
  mark();
}

// While its words stand in the form, a choice is stored alike in every language. Typed words are their own.
form.addEventListener("formdata", ({ formData }) => {
  if (isAsChosen()) for (const [name, words] of new URLSearchParams(chosen.dataset.stored)) formData.set(name, words);
});

if (query.get("attribute")) choose(form);
for (const suggestion of suggestions) suggestion.addEventListener("click", () => choose(suggestion));
form.addEventListener("input", mark);

if (query.has("deleted")) {
  find("#deleted", HTMLElement).hidden = false;
  history.replaceState(history.state, "", keepLanguage(location.pathname));
}
askWhoIsHere(rememberedSessions(), form);
offerDeletion(find("#delete", HTMLButtonElement));
startOnSubmit(form, () => (chosen === form && isAsChosen() ? { trait: query.get("trait") } : {}));
if (query.has("attribute")) {
  // Starting on a new trait opens nobody's earlier session, so it need not wait for the question.
  form.hidden = false;
  find("#comparing", HTMLElement).hidden = !query.has("with");
  find("#another", HTMLElement).hidden = true;
  form.scrollIntoView({ block: "end" });
}
