// "How sure is this?": the verdict, its numbers and the choice of method.

import { messageOf, request } from "../lib/api.js";
import { find, say } from "../lib/dom.js";
import { number } from "../lib/i18n.js";
import { showOpening } from "./opening.js";
import { plotPredictions } from "./plot.js";
import { choice, inAddress, sessionPath, withQuery } from "./source.js";

const form = find("#method", HTMLFormElement);
const method = find("select", HTMLSelectElement, form);
const components = find("input", HTMLInputElement, form);

/** @param {import("./report.js").Report} report */
function showFigures(report) {
  const { verdict, n_ratings, n_walkers, loo_r, p_value } = report;
  find("#verdict", HTMLElement).classList.toggle("good", verdict.consistent);
  say("#verdict", verdict.headline);
  say("#verdict-detail", verdict.detail);
  say("#n-ratings", number(n_ratings));
  say("#n-walkers", number(n_walkers));
  say("#loo", number(loo_r, 2));
  say("#p-value", number(Number(p_value.toPrecision(2)), 6));
  plotPredictions(find("#plot", SVGSVGElement), report);

  method.value = choice().method ?? "bayes";
  components.value = choice().components ?? components.defaultValue;
  components.max = String(n_walkers - 2);
  find("label:last-child", HTMLElement, form).hidden = method.value !== "paper";
}

/** @param {import("./source.js").Shown} shown */
export function show(shown) {
  let latest = {};
  form.addEventListener("change", async () => {
    const isPaper = method.value === "paper";
    if (isPaper && !form.reportValidity()) return;
    const wanted = (latest = { ...inAddress("scale"), ...(isPaper && { method: method.value, components: components.value }) });
    try {
      const report = await request(withQuery(`${sessionPath}/axis`, wanted), { token: shown.token });
      if (wanted !== latest) return;
      shown.report = report;
      history.replaceState(history.state, "", withQuery(location.pathname, { ...wanted, ...inAddress("with", "with_scale", "lang") }));
      say("#method-trouble", "");
      showOpening(report);
      showFigures(report);
    } catch (error) {
      say("#method-trouble", messageOf(error));
    }
  });
  showFigures(shown.report);
}
