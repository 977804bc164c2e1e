// One photo of the table enters the spreads and hits that nobody tapped in.

import { editPhotoGroups } from "../cards/group-sheet.js";
import {
  adviceFor,
  annotatedPhoto,
  mayHaveJoker,
  photoButtons,
  READING_PHOTO,
  readPhoto,
  TABLE_PHOTO_PX,
} from "../cards/photo.js";
import { button, el, fill } from "../core/dom.js";
import { NO_CONNECTION, request } from "../core/http.js";
import { entries } from "../core/queue.js";
import { openSheet, toast } from "../core/sheets.js";
import { sendTap } from "../core/writes.js";

const INSTRUCTIONS = "Take one photo of all the spreads. You'll be asked who played what.";

/**
 * See `PhotoCatchUpState` in referee/matches/photo_catch_up.py.
 * @typedef {object} Progress
 * @property {number} version
 * @property {string[][]} groups
 * @property {string[]} found
 * @property {string[]} problems
 * @property {{ text: string, answers: string[] } | null} question
 * @property {object | null} tap
 * @property {string | null} ending
 */

/**
 * @param {string} url The camera's routes for this match.
 * @param {() => unknown} onClose
 */
export const openCatchUp = (url, onClose) => new CatchUpSheet(url, onClose);

class CatchUpSheet {
  /** @type {import("../cards/photo.js").Photo | null} */
  #photo = null;
  /** What was wrong with the photo, until the user has fixed its cards. @type {string | null} */
  #advice = null;

  /**
   * @param {string} url
   * @param {() => unknown} onClose
   */
  constructor(url, onClose) {
    this.url = url;
    this.sheet = openSheet("Take a picture of the table", { onClose });
    fill(this.sheet.body, el("p", {}, INSTRUCTIONS));
    fill(this.sheet.footer, this.#photoButtons());
  }

  #photoButtons() {
    return photoButtons((file) => this.#read(file));
  }

  /** @param {string} message */
  #showError(message) {
    fill(this.sheet.body, el("p", { class: "notice", role: "alert" }, message));
    fill(this.sheet.footer, this.#photoButtons());
  }

  /** @param {File} file */
  async #read(file) {
    fill(this.sheet.body, el("p", { class: "notice", role: "status" }, READING_PHOTO));
    fill(this.sheet.footer);
    const photo = await readPhoto(file, { url: `${this.url}/photo`, maxSidePx: TABLE_PHOTO_PX });
    if ("error" in photo) return this.#showError(photo.error);
    const { deck, progress } = photo.reading;
    [this.#photo, this.#advice] = [photo, adviceFor(photo.reading)];
    // The card pad reads the deck from the page, which has none between hands.
    if (!document.getElementById("deck"))
      document.body.append(el("script", { type: "application/json", id: "deck" }, JSON.stringify(deck)));
    const hasCards = photo.reading.groups.length > 0;
    if (hasCards && mayHaveJoker(photo.reading)) this.#askForJokers(photo, progress);
    else this.#show(progress, []);
  }

  /**
   * @param {import("../cards/photo.js").Photo} photo
   * @param {Progress} progress
   */
  #askForJokers({ reading, imageUrl }, progress) {
    const marks = { cards: [], detections: {}, hidden: reading.unread };
    fill(
      this.sheet.body,
      el("h3", { role: "alert" }, "Any jokers?"),
      imageUrl && annotatedPhoto(imageUrl, marks),
    );
    fill(
      this.sheet.footer,
      button("Add joker", () => this.#fixCards(progress.version)),
      button("No jokers", () => this.#show(progress, [])),
    );
  }

  /**
   * @param {number} version
   * @param {string[][]} groups
   * @param {number[]} answers
   */
  async #ask(version, groups, answers) {
    const reply = await request(`${this.url}/photo/answers`, { json: { version, groups, answers } });
    if (!reply) toast(NO_CONNECTION);
    else if (reply.refusal) this.#showError(reply.refusal.message);
    else this.#show(JSON.parse(reply.text).progress, answers);
  }

  /** @param {number} version */
  #fixCards(version) {
    const photo = this.#photo;
    const onDone = (/** @type {string[][]} */ groups) => {
      this.#advice = null;
      // The next fix starts from these cards, and not from the photo's.
      if (photo) photo.reading = withGroups(photo.reading, groups);
      this.#ask(version, groups, []);
    };
    if (photo) editPhotoGroups(photo, onDone);
  }

  /** @param {number} version */
  #fixButton(version) {
    return this.#photo?.reading.groups.length
      ? button("Add or fix a card", () => this.#fixCards(version))
      : null;
  }

  /**
   * @param {Progress} progress
   * @param {number[]} answers
   */
  #show({ version, groups, found, problems, question, tap, ending }, answers) {
    const answer = (/** @type {number[]} */ given) => () => this.#ask(version, groups, given);
    const warnings = question && answers.length ? [] : [...problems, this.#advice].filter(Boolean);
    fill(
      this.sheet.body,
      found.map((sentence) => el("p", {}, sentence)),
      !question && !tap && !problems.length && el("p", {}, "The photo shows no new spread or hit."),
      warnings.map((sentence) => el("p", { class: "notice" }, sentence)),
      (!question || warnings.length > 0) && this.#fixButton(version),
      question && el("h3", { role: "alert" }, question.text),
      question?.answers.map((label, index) => button(label, answer([...answers, index]))),
      !question && el("div", { class: "buttons" }, this.#photoButtons()),
    );
    const label = "The photo's moves";
    const enter = () =>
      tap && !entries().some((entry) => entry.label === label) && sendTap(tap, { label, version });
    fill(
      this.sheet.footer,
      answers.length > 0 && button("Back", answer(answers.slice(0, -1))),
      tap && button(ending ? `Enter them: ${ending}` : "Enter them", enter, "primary"),
    );
  }
}

/**
 * Each group takes the outline of the one that it shares a card with.
 * @param {import("../cards/photo.js").Photo["reading"]} reading
 * @param {string[][]} groups
 */
function withGroups(reading, groups) {
  const outlined = groups.map((cards) => {
    const before = reading.groups.find((group) => group.cards.some((card) => cards.includes(card)));
    return { cards, box: /** @type {import("../cards/photo.js").Box} */ (before?.box) };
  });
  return { ...reading, groups: outlined, unread: [], sure: true, advice: null };
}
