// The class axis, the agreement and each person's likeness to the others.

import { AxisViewer } from "../axis-viewer.js";
import { find, say } from "../lib/dom.js";
import { prefersReducedMotion } from "../lib/pause.js";
import { conditionName, marksIn, twoPlaces } from "./marks.js";

const BINS = 40;
const AND = new Intl.ListFormat("en-GB");

/** @param {import("./types.js").Agreement | null | undefined} agreement */
function verdict(agreement) {
  if (!agreement) return "Agreement needs two people who have rated the same walkers.";
  const more = agreement.more_raters;
  if (more === null) return "So far people agree no more than they would by chance.";
  if (more === 0) return "Another class would rank the walkers much as this one does.";
  return `About ${more.toLocaleString("en")} more ${more === 1 ? "rater" : "raters"} would bring the class mean to 0.8.`;
}

/** @param {import("./types.js").ClassAxis} axis */
function describeAxis({ cues, high_label, loo_r, has_evidence }) {
  if (!has_evidence) return "So far, random answers could have given an axis like this one.";
  const step = cues.length ? `A step towards “${high_label}” gives a walker who ${AND.format(cues)}. ` : "";
  return `${step}The axis predicts a left-out walker's mean with r\u00a0=\u00a0${twoPlaces(loo_r)}.`;
}

/** One dot a person, piled up over the correlation. @param {number[]} likeness Ascending. */
function showLikeness(likeness) {
  const swarm = find("#likeness", HTMLElement);
  const bins = likeness.map((r) => Math.round(((r + 1) / 2) * BINS));
  const heights = bins.map((bin, place) => place - bins.indexOf(bin));
  const dot = Math.min(swarm.clientWidth / BINS, 22);
  const rise = Math.min(dot, (swarm.clientHeight - dot) / Math.max(1, ...heights));
  swarm.style.setProperty("--dot", `${dot}px`);
  marksIn(swarm, likeness.length).forEach((mark, place) => {
    mark.style.left = `${(100 * bins[place]) / BINS}%`;
    mark.style.bottom = `${heights[place] * rise}px`;
  });
  const [low, middle, high] = [0, likeness.length >> 1, -1].map((place) => twoPlaces(likeness.at(place)));
  swarm.ariaLabel = likeness.length
    ? `${likeness.length} people, with correlations from ${low} to ${high} and ${middle} in the middle`
    : "No likeness yet";
}

export class ClassResult {
  #select = find("#trait", HTMLSelectElement);
  #method = find("[name=method]", HTMLSelectElement);
  /** @type {AxisViewer | null} */
  #viewer = null;
  /** @type {number[]} */
  #likeness = [];

  /** @param {() => void} onChoice */
  constructor(onChoice) {
    for (const select of [this.#select, this.#method]) select.addEventListener("change", onChoice);
    new ResizeObserver(() => showLikeness(this.#likeness)).observe(find("#likeness", HTMLElement));
  }

  get chosen() {
    return { trait: this.#select.value, method: this.#method.value };
  }

  /** @param {import("./types.js").Live} news */
  show({ traits, result, check }) {
    this.#list(traits, result?.key ?? "");
    say("#icc-one", twoPlaces(result?.agreement?.icc_2_1));
    say("#icc-all", twoPlaces(result?.agreement?.icc_2_k));
    say("#verdict", verdict(result?.agreement));
    say("#checks", check?.taken ? `${check.passed} of ${check.taken} passed the blind check of their own axis.` : "");
    showLikeness((this.#likeness = result?.likeness ?? []));
    find("#axis", HTMLElement).hidden = !result?.axis;
    find("#no-axis", HTMLElement).hidden = Boolean(result?.axis);
    say("#no-axis", result?.no_axis ?? "The axis will come alive here as the ratings arrive.");
    if (result?.axis) this.#showAxis(result.axis);
  }

  /**
   * @param {import("./types.js").Trait[]} traits
   * @param {string} key
   */
  #list(traits, key) {
    const grouped = new Set(traits.map(({ condition }) => condition)).size > 1;
    const options = traits.map(({ trait_key, attribute, low_label, high_label, condition, n_people }) => {
      const detail = grouped ? conditionName(condition) : `${low_label} to ${high_label}`;
      return new Option(`${attribute}, ${detail} (${n_people})`, trait_key);
    });
    // Replacing the options would close an open menu.
    const old = this.#select.options;
    if (old.length !== options.length || options.some((option, place) => !option.isEqualNode(old[place]))) {
      this.#select.replaceChildren(...options);
    }
    this.#select.value = key;
    this.#select.hidden = traits.length < 2;
  }

  /** @param {import("./types.js").ClassAxis} axis */
  #showAxis(axis) {
    const first = this.#viewer === null;
    this.#viewer ??= new AxisViewer(find("#viewer", HTMLElement));
    this.#viewer.show(axis);
    if (first && !prefersReducedMotion()) find("#viewer [data-do=sweep]", HTMLButtonElement).click();
    say("#cues", describeAxis(axis));
  }
}
