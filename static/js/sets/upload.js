// The list of sets: sending a zip, and following builds.

import { ApiError, messageOf, request, siteUrl } from "../lib/api.js";
import { element, find, pageData } from "../lib/dom.js";
import { clearProblems, showProblems } from "../lib/problems.js";

/**
 * @typedef {{
 *   id: string, name: string, state: "waiting" | "building" | "review" | "done" | "failed",
 *   files_done: number, files_total: number, problems: string[], set_id: string | null
 * }} Upload
 */

const UPLOADS = "/research/set-uploads";
const POLL_MS = 600;

const { uploads, max_bytes: maxBytes } = pageData();
const list = find("#uploads", HTMLElement);
const form = find("#upload", HTMLFormElement);
const zip = find("#zip", HTMLInputElement);
const name = find("[name=name]", HTMLInputElement);
const problem = find("[role=alert]", HTMLElement, form);
const sent = find("progress", HTMLProgressElement, form);
const submit = find(".primary", HTMLButtonElement, form);
const cancel = find("#cancel", HTMLButtonElement);
/** @type {Map<string, HTMLElement>} */
const cards = new Map();
// The review sends its upload back here to be followed.
let startedHere = location.hash.slice(1);
let timer = 0;

/** @param {Upload} upload */
const isUnderWay = ({ state }) => state === "waiting" || state === "building";

/** @param {Upload} upload */
function newCard({ id, name: title }) {
  const status = element("p", { role: "status", tabindex: "-1" });
  const remove = element("button", { type: "button" });
  const card = element(
    "article",
    { class: "card stack" },
    element("h2", { dir: "auto" }, title),
    status,
    element("progress", { "aria-label": "Files fitted" }),
    element("ul", { class: "hint stack tight findings" }),
    element("div", { class: "row" }, element("a", { class: "button primary" }), remove),
  );
  remove.addEventListener("click", async () => {
    try {
      await request(`${UPLOADS}/${id}`, { method: "DELETE" });
      card.remove();
      list.hidden = !list.childElementCount;
    } catch (error) {
      status.textContent = messageOf(error);
    }
  });
  cards.set(id, card);
  list.prepend(card);
  list.hidden = false;
  return card;
}

/** @param {Upload} upload */
function show(upload) {
  const { id, state, files_done: done, files_total: total, problems, set_id: setId } = upload;
  if (state === "done" && !cards.has(id) && id !== startedHere) return;
  const card = cards.get(id) ?? newCard(upload);
  const status = find("[role=status]", HTMLElement, card);
  const progress = find("progress", HTMLProgressElement, card);
  const text = {
    waiting: "Waiting for its turn. You can leave this page.",
    building: total ? `Fitting ${total} files. You can leave this page.` : "Reading the files. You can leave this page.",
    review: "The upload awaits your review.",
    done: "The set is ready.",
    failed: problems[0],
  }[state];
  // A screen reader would read the same words out again.
  if (status.textContent !== text) status.textContent = text;
  status.className = state === "failed" ? "notice bad" : "muted";
  Object.assign(progress, { max: total || 1, value: done, hidden: !isUnderWay(upload) });
  const details = find("ul", HTMLElement, card);
  details.replaceChildren(...problems.slice(state === "failed" ? 1 : 0).map((cause) => element("li", {}, cause)));
  details.hidden = !details.childElementCount;
  Object.assign(find("button", HTMLButtonElement, card), {
    textContent: isUnderWay(upload) ? "Stop and delete" : "Delete the upload",
    hidden: state === "done",
  });
  const next = Object.assign(find("a", HTMLAnchorElement, card), {
    textContent: state === "done" ? "Quality report" : "Review",
    href: siteUrl(state === "done" ? `/research/sets/${setId}/report` : `${UPLOADS}/${id}/review`),
    hidden: state !== "done" && state !== "review",
  });
  if (next.hidden || id !== startedHere) return;
  startedHere = "";
  history.replaceState(null, "", location.pathname);
  if (!zip.value) location.assign(next.href);
}

/** @param {Upload[]} all Newest first. */
function follow(all) {
  [...all].reverse().forEach(show);
  clearTimeout(timer);
  const again = async () => follow((await request(UPLOADS).catch(() => ({ uploads: all }))).uploads);
  if (all.some(isUnderWay)) timer = setTimeout(again, POLL_MS);
}

/**
 * Unlike fetch, this says how much has been sent.
 * @param {File} file @param {URLSearchParams} query
 * @returns {Promise<Upload>}
 */
function sendZip(file, query) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open("POST", siteUrl(`${UPLOADS}?${query}`));
    sending.responseType = "json";
    sending.upload.onprogress = ({ loaded, total }) => (sent.value = loaded / total);
    sending.onload = () => {
      const other = sending.status === 413 ? "A proxy in front of this site refuses so large a file." : "The upload failed.";
      if (sending.status === 202) resolve(sending.response);
      else reject(new ApiError(sending.response?.detail ?? other, sending.status, sending.response?.field));
    };
    sending.onerror = () => reject(new Error("The connection broke before the zip had arrived. Please try again."));
    sending.onabort = () => reject(new Error(""));
    cancel.onclick = () => sending.abort();
    sending.send(file);
  });
}

/** @param {boolean} sending */
function setSending(sending) {
  submit.disabled = sending;
  sent.hidden = cancel.hidden = !sending;
  sent.value = 0;
  window.onbeforeunload = sending ? (event) => event.preventDefault() : null;
}

zip.addEventListener("change", () => (name.value ||= zip.files?.[0]?.name.replace(/\.zip$/i, "").slice(0, 80) ?? ""));

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const file = /** @type {FileList} */ (zip.files)[0];
  const query = new URLSearchParams({ review: "true" });
  for (const [key, value] of new FormData(form)) if (value) query.set(key, String(value));
  problem.textContent = "";
  clearProblems(form);
  setSending(true);
  try {
    if (file.size > maxBytes) throw new ApiError(`A zip may hold at most ${maxBytes / 1e9} GB.`, 413, "file");
    await request(`${UPLOADS}/check?${query}`);
    const upload = await sendZip(file, query);
    startedHere = upload.id;
    form.reset();
    follow([upload]);
    find("[role=status]", HTMLElement, list).focus();
  } catch (error) {
    problem.textContent = showProblems(form, error);
  }
  setSending(false);
});

follow(uploads);
