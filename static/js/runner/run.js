// Where a person is in a session, kept in step with the server and with their other tabs and devices.

import { ApiError, messageOf, requestPatiently } from "../lib/api.js";
import { _ } from "../lib/i18n.js";
import { outbox } from "../lib/outbox.js";
import { forget, holds } from "../lib/sessions.js";

/**
 * @typedef {import("../lib/outbox.js").Entry} Entry
 * @typedef {{attribute: string, low_label: string, high_label: string, steps?: number, condition?: string}} Scale
 * @typedef {{walker: string, left?: string, right?: string, view: number, scale: number, practice: boolean}} Trial
 * @typedef {object} Part A stretch of a session with one task. Its own fields stand in for the session's.
 * @property {number} part
 * @property {string} task
 * @property {number | null} n_trials Null while the server has yet to decide.
 * @property {{trial: number, value: any}[]} answers
 * @property {number[]} [due] For trials that come among the main part's: after how many of its answers.
 * @typedef {object} Session The server's reply, with the token.
 * @property {string} id
 * @property {string} token
 * @property {number} revision
 * @property {{code: string, title: string, participant: string | null, keeps_identifier: boolean} | null} study
 * @property {string} [preview_end] Marks a researcher's preview, which stores nothing, and says where it ends.
 * @property {string} [preview_trials]
 * @property {Part[]} parts In the order in which they run.
 * @property {{state: string, blind: boolean} | null} [check]
 * @property {string} instructions_html
 * @property {Scale[]} scales
 * @property {number} steps
 * @property {string} condition
 * @property {number | null} min_screen_width
 * @property {number | null} min_screen_height
 * @property {number} min_walkers
 * @property {string | null} expires_at
 * @property {string | null} [direction]
 * @property {string} clips
 * @property {Trial[]} trials
 */

/** Tells this page's changes from those of any other. */
const WRITER = 2 + Math.floor(Math.random() * 2 ** 52);
const NOTE_MS = 10_000;

/** Sends "move" when the trial to show is another or none, and "change" when `waiting` or `note` has changed. */
export class Run extends EventTarget {
  /** The first unfinished part, or the last, with the session's fields where it has none of its own. */
  part = /** @type {Session & Part & import("./viewing.js").Settings} */ ({});
  /** The part's first unanswered trial, or its number of trials once all are answered. */
  position = 0;
  /** Why the session cannot go on here. */
  stopped = "";
  /** Whether a request is being tried again. */
  waiting = false;
  note = "";
  /** Whether the latest answer was given in another tab. */
  following = false;
  #noteTimer = 0;
  /** @type {Map<number, Map<number, any>>} Values by part and trial. */
  #values = new Map();
  /** @type {Entry[]} The changes that the server's last reply may not have known. */
  #recent = [];
  /** @type {Part | null} What a visit has left its ratings for. */
  #aside = null;
  /** @type {Set<number>} The open-ended parts that are over. */
  #ended = new Set();
  #fetches = 0;
  #catchingUp = Promise.resolve();

  /** @param {Session | {id: string, token: string}} session Less than a preview is whole only after `catchUp`. */
  constructor(session) {
    super();
    this.session = /** @type {Session} */ (session);
    if (this.session.preview_end) this.#adopt(this.session);
    else this.#watchOthers();
  }

  #watchOthers() {
    const { session } = this;
    for (const type of ["focus", "online", "visibilitychange"]) {
      addEventListener(type, () => document.hidden || this.catchUp());
    }
    outbox.onRefusal(session.id, (error) => {
      const overtaken = error.status === 409;
      this.#tell(overtaken ? caughtUp() : _("An answer was not saved. {reason}", { reason: error.message }));
      this.catchUp();
    });
    addEventListener("storage", ({ key, newValue }) => {
      if (!this.#isHeld() || !key?.includes(`outbox.${session.id}.`)) return;
      // Another tab has answered, or has sent an answer and alone knows what the server said.
      this.following ||= newValue !== null;
      if (newValue) this.#add(JSON.parse(newValue));
      else this.catchUp();
    });
  }

  /** The part's values, by trial. */
  get answers() {
    return this.#values.get(this.part.part) ?? new Map();
  }

  /** Names the trial to show among those of all parts. */
  get place() {
    return `${this.part.part} ${this.position}`;
  }

  get length() {
    return this.#ended.has(this.part.part) ? this.position : (this.part.n_trials ?? Infinity);
  }

  get done() {
    return this.position >= this.length;
  }

  /**
   * With the session's token, until the server answers.
   * @param {string} path
   * @param {import("../lib/api.js").Options} [options]
   */
  request(path, options) {
    const wait = (/** @type {boolean} */ waiting) => {
      if (waiting === this.waiting) return;
      this.waiting = waiting;
      this.dispatchEvent(new Event("change"));
    };
    return requestPatiently(path, { token: this.session.token, ...options }, () => wait(true)).finally(() => wait(false));
  }

  /** @returns {Promise<any[]>} The part's next trials, where the server must first have the answers so far. */
  async upcoming() {
    const { id, part, preview_trials } = this.part;
    if (preview_trials) return this.request(`${preview_trials}&values=${[...this.answers.values()].join("")}`);
    await outbox.confirmed(id);
    return this.request(`/api/v1/sessions/${id}/parts/${part}/trials`);
  }

  /** Takes over what the server has. */
  catchUp() {
    if (!this.stopped && !this.session.preview_end) this.#catchingUp = this.#fetch().catch((error) => this.#end(error));
    return this.#catchingUp;
  }

  /** @returns {Promise<void>} */
  async #fetch() {
    const { id, token } = this.session;
    // What this page has just sent may reach the server after this request does.
    const [unconfirmed, known, turn] = [outbox.unconfirmed(id), this.#recent.length, ++this.#fetches];
    const reply = await this.request(`/api/v1/sessions/${id}`);
    if (turn !== this.#fetches) return this.#catchingUp;
    this.#recent = [...unconfirmed, ...this.#recent.slice(known)];
    const [wasOpen, before] = ["parts" in this.session, this.position];
    this.#adopt({ ...reply, token });
    if (wasOpen && this.position > before && !this.note) this.#tell(caughtUp());
  }

  /** @param {Session} session */
  #adopt(session) {
    this.session = session;
    const parts = this.#aside ? [this.#aside, ...session.parts] : session.parts;
    this.#values = new Map(parts.map(({ part, answers }) => [part, new Map(answers.map(({ trial, value }) => [trial, value]))]));
    this.#apply(this.#recent);
  }

  /** Leaves the rest of a visit's ratings. @param {Part} part The server may not have it yet. */
  turnTo(part) {
    this.#aside = part;
    this.#adopt(this.session);
  }

  get hasTurned() {
    return this.#aside !== null;
  }

  /** For an open-ended part. */
  endPart() {
    this.#ended.add(this.part.part);
    this.#apply([]);
  }

  /** @param {import("../lib/outbox.js").Answer} answer */
  answer(answer) {
    this.#post(this.position, answer);
  }

  undo() {
    this.#post(this.position - 1, null);
  }

  /**
   * The server takes a change only from a page that has seen the trial's last one, or made it.
   * @param {number} trial
   * @param {Entry["answer"]} answer
   */
  #post(trial, answer) {
    if (!this.#isHeld()) return;
    const { id, token, revision, preview_end } = this.session;
    const { part } = this.part;
    const changes = this.#recent.filter((entry) => entry.trial === trial && (entry.part ?? 0) === part);
    const earlier = changes.at(-1) ?? { seen: revision, writer: WRITER, postedAt: 0 };
    const entry = { ...earlier, id, token, part, trial, answer, postedAt: Math.max(Date.now(), earlier.postedAt + 1) };
    if (!preview_end) outbox.post(entry);
    this.following = false;
    this.#add(entry);
  }

  /** @param {Entry} entry */
  #add(entry) {
    this.#recent.push(entry);
    this.#apply([entry]);
  }

  /** @param {Entry[]} entries */
  #apply(entries) {
    for (const { part = 0, trial, answer } of entries) {
      if (answer) this.#values.get(part)?.set(trial, answer.value);
      else this.#values.get(part)?.delete(trial);
    }
    const [before, wasDone] = [this.place, this.done];
    const { parts, study } = this.session;
    for (const part of study ? parts : [this.#aside ?? parts[0]]) {
      this.part = /** @type {Run["part"]} */ ({ ...this.session, ...part });
      for (this.position = 0; this.answers.has(this.position); ) this.position++;
      const isLater = (part.due?.[this.position] ?? 0) > (this.#values.get(0)?.size ?? 0);
      if (!this.done && !isLater) break;
    }
    if (this.place !== before || this.done !== wasDone) this.dispatchEvent(new Event("move"));
  }

  #isHeld() {
    if (!this.session.preview_end && !holds(this.session.id)) {
      this.#stop(_("This session was deleted in another tab, or someone else has started on this browser. Unless it was deleted, its private link still opens it."));
    }
    return !this.stopped;
  }

  /** @param {unknown} error A final refusal to open the session. */
  #end(error) {
    const { id, expires_at } = this.session;
    forget(id);
    if (!(error instanceof ApiError && error.status === 404)) this.#stop(messageOf(error));
    else if (expires_at && new Date(expires_at) <= new Date()) this.#stop(_("This session has expired, and its answers have been deleted."));
    else this.#stop(_("This session is gone: it or its study has been deleted, or it has expired. No more answers can be saved."));
  }

  /** @param {string} why */
  #stop(why) {
    this.stopped ||= why;
    this.dispatchEvent(new Event("move"));
  }

  /** @param {string} note */
  #tell(note) {
    this.note = note;
    clearTimeout(this.#noteTimer);
    if (note) this.#noteTimer = setTimeout(() => this.#tell(""), NOTE_MS);
    this.dispatchEvent(new Event("change"));
  }
}

const caughtUp = () => _("You went on elsewhere. Those answers stand, and this page has caught up.");
