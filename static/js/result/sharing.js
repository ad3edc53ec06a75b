// The share link, and what its receiver can do: rate the same scale, and compare.

import { find, offerCopy, say } from "../lib/dom.js";
import { _, longDate } from "../lib/i18n.js";
import { comparedWith } from "../lib/sessions.js";
import { page, viewer } from "./opening.js";
import { choice, inAddress, withQuery } from "./source.js";

/** @param {string | null} day In UTC. */
function expiry(day) {
  if (!day) return _("The link works until the ratings are deleted.");
  return _("This link expires on {date}.", { date: longDate(day, "UTC") });
}

/** @param {import("./source.js").Shown} shown */
export function offerSharing(shown) {
  const { id, shared } = page;
  if (!shared) return;
  say("#expiry", expiry(shared.expires));

  const other = inAddress("with").with ? inAddress("with", "with_scale") : comparedWith(id);
  if (other) import("./comparison.js").then(({ compare }) => compare(shown, other));

  const link = find("#share-link", HTMLInputElement);
  const both = find("#share-both input", HTMLInputElement);
  const writeLink = () => (link.value = withQuery(shared.link, { ...choice(), ...(both.checked ? other : {}) }));
  for (const source of [viewer, both]) source.addEventListener("change", writeLink);
  writeLink();
  offerCopy(find("#copy-link", HTMLButtonElement), link);

  // The link leads to the card with the expiry in any case. A phone opens its own list of messengers over it.
  find("#share", HTMLElement).addEventListener("click", () => navigator.share?.({ title: document.title, url: link.value }).catch(() => {}));
}
