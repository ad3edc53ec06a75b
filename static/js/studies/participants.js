// The dashboard's list of participants, from which the owner excludes or erases one.

import { messageOf, request } from "../lib/api.js";
import { element, find } from "../lib/dom.js";

/**
 * @typedef {Record<"session" | "n_answered" | "n_trials" | "minutes" | "attention_passed" | "attention_failed", number>
 *   & Record<"agreement_others" | "agreement_self", number | null> & Record<"participant" | "exclusion_reason", string | null>
 *   & {status: string, started_at: string, flags: string[], consent: boolean, repeated: boolean}} Participant
 */

const POLL_MS = 5000;
const STARTED = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

const panel = find("#participants", HTMLDetailsElement);
const body = find("tbody", HTMLTableSectionElement, panel);
const notice = find("[role=status]", HTMLElement, panel);
const doubtful = find("#doubtful", HTMLInputElement);

/** @param {number | null} r */
const correlation = (r) => r?.toFixed(2).replace("-", "−") ?? "–";

/** @param {Participant} person */
function rowOf(person) {
  const { session, attention_passed: passed, attention_failed: failed, exclusion_reason: reason } = person;
  const notes = [
    ...person.flags.map((flag) => element("span", { class: "badge warning" }, flag.replace("_", " "))),
    ...(person.repeated ? [element("span", { class: "badge" }, "repeated")] : []),
    ...(person.consent ? [] : [element("span", { class: "badge" }, "no consent")]),
    ...(reason ? [element("span", { class: "reason" }, "Excluded: ", element("bdi", {}, reason))] : []),
  ];
  /** @param {string} action @param {string} label */
  const button = (action, label) =>
    element("button", { class: "chip", type: "button", name: action, "aria-label": `${label} session ${session}` }, label);
  const cells = [
    [element("bdi", {}, person.participant ?? "–")],
    [STARTED.format(new Date(person.started_at))],
    [person.status === "finished" ? "finished" : `${person.n_answered} of ${person.n_trials}, ${person.status}`],
    [person.minutes.toFixed(1)],
    [element("span", failed ? { class: "badge warning" } : {}, passed + failed ? `${passed} of ${passed + failed}` : "–")],
    [correlation(person.agreement_others)],
    [correlation(person.agreement_self)],
    notes,
  ];
  if ("owner" in panel.dataset) cells.push([reason ? button("include", "Include") : button("exclude", "Exclude…"), button("erase", "Erase…")]);
  const row = element("tr", { id: `session-${session}` }, element("th", { scope: "row" }, String(session)));
  row.append(...cells.map((content) => element("td", {}, ...content)));
  row.dataset.name = person.participant ? `${person.participant} (session ${session})` : `session ${session}`;
  row.hidden = doubtful.checked && !(person.flags.length || failed || reason);
  return row;
}

/** Changes only the cells that differ, so that a button keeps the focus. @param {Participant[]} people */
function show(people) {
  const rows = new Map(people.map(rowOf).map((row) => [row.id, row]));
  for (const old of [...body.rows]) {
    const row = rows.get(old.id);
    rows.delete(old.id);
    if (!row) old.remove();
    else {
      old.hidden = row.hidden;
      [...row.cells].forEach((cell, place) => cell.isEqualNode(old.cells[place]) || old.cells[place].replaceWith(cell));
    }
  }
  body.append(...rows.values());
}

/** Resolves with whether the owner went ahead. @param {string} selector @param {string} name */
function confirmed(selector, name) {
  const dialog = find(selector, HTMLDialogElement);
  find("bdi", HTMLElement, dialog).textContent = name;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

/**
 * @param {string} api The study's path.
 * @param {() => void} changed Called when the results may have changed.
 */
export function offerParticipants(api, changed) {
  let [timer, latest] = [0, 0];

  /** @param {string} text @param {string} kind */
  const report = (text, kind) => Object.assign(notice, { textContent: text, className: `notice ${kind}` });

  async function load() {
    clearTimeout(timer);
    const thisLoad = ++latest;
    try {
      const people = panel.open ? (await request(`${api}/participants`)).participants : [];
      if (thisLoad === latest) show(people);
      if (notice.matches(".loading")) report("", "");
    } catch (error) {
      report(messageOf(error), "bad loading");
    }
    if (thisLoad === latest && panel.open) timer = setTimeout(load, POLL_MS);
  }

  /** Resolves with what was done, if anything. @param {string} action @param {HTMLElement} row */
  async function act(action, row) {
    const [path, name] = [`${api}/participants/${row.id.split("-")[1]}`, row.dataset.name ?? ""];
    if (action === "include") return request(`${path}/exclusion`, { method: "DELETE" }).then(() => `Included ${name} again.`);
    if (!(await confirmed(`#${action}-one`, name))) return "";
    if (action === "erase") return request(path, { method: "DELETE" }).then(() => `Erased ${name}.`);
    const reason = find("[name=reason]", HTMLInputElement, panel).value;
    return request(`${path}/exclusion`, { method: "PUT", body: { reason } }).then(() => `Excluded ${name}.`);
  }

  body.addEventListener("click", async ({ target }) => {
    const row = target instanceof HTMLButtonElement && target.closest("tr");
    if (!row) return;
    const done = await act(target.name, row).catch((error) => void report(messageOf(error), "bad"));
    if (done === "") return;
    if (done) report(done, "good");
    changed();
    await load();
    (row.isConnected ? row.querySelector("button") : find(".scroll", HTMLElement, panel))?.focus();
  });
  panel.addEventListener("toggle", load);
  doubtful.addEventListener("change", load);
}
