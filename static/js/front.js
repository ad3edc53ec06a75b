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
/** @param {Element | null} chosen */
const mark = (chosen) => suggestions.forEach((each) => (each.ariaPressed = String(each === chosen)));

/** @param {Record<string, string | undefined>} scale */
function fillIn(scale) {
  if (!scale.attribute) return;
  for (const name of SCALE_FIELDS) {
    find(`[name=${name}]`, HTMLInputElement, form).value = scale[name] ?? "";
  }
}

// The gallery's "Rate it yourself" links name a scale.
const query = new URLSearchParams(location.search);
fillIn(Object.fromEntries(query));
for (const suggestion of suggestions) {
  suggestion.addEventListener("click", () => {
    fillIn(suggestion.dataset);
    mark(suggestion);
  });
}
find("[name=attribute]", HTMLInputElement, form).addEventListener("input", () => mark(null));

if (query.has("deleted")) {
  find("#deleted", HTMLElement).hidden = false;
  history.replaceState(history.state, "", keepLanguage(location.pathname));
}
askWhoIsHere(rememberedSessions(), form);
offerDeletion(find("#delete", HTMLButtonElement));
/** The linked trait holds for as long as its wording stands in the form. */
const isAsLinked = () => SCALE_FIELDS.every((name) => new FormData(form).get(name) === query.get(name));
startOnSubmit(form, () => (isAsLinked() ? { trait: query.get("trait") } : {}));
if (query.has("attribute")) {
  // Starting on a new trait opens nobody's earlier session, so it need not wait for the question.
  form.hidden = false;
  find("#comparing", HTMLElement).hidden = !query.has("with");
  find("#another", HTMLElement).hidden = true;
  form.scrollIntoView({ block: "end" });
}
