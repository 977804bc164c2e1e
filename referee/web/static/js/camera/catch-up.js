// One photo of the table enters the spreads and hits that nobody tapped in.

import { annotatedPhoto } from "../cards/annotated-photo.js";
import { editPhotoGroups } from "../cards/group-sheet.js";
import { photoButtons, SheetPhoto, TABLE_PHOTO_PX } from "../cards/photo.js";
import { adviceFor, mayHaveJoker } from "../cards/reading.js";
import { button, el, fill } from "../core/dom.js";
import { NO_CONNECTION, request } from "../core/http.js";
import { entries } from "../core/queue.js";
import { openSheet, toast } from "../core/sheets.js";
import { sendTap } from "../core/writes.js";

const INSTRUCTIONS = "Take one photo of all the spreads. You'll be asked who played what.";

/**
 * See `CatchUpProgress` in referee/matches/photo_catch_up.py.
 * @typedef {object} Progress
 * @property {number} version
 * @property {string[][]} groups
 * @property {string[]} found
 * @property {string[]} problems
 * @property {{ text: string, answers: string[] } | null} question
 * @property {object | null} tap
 * @property {string | null} ending
 */

/** @typedef {import("../cards/photo.js").Photo} Photo */

/**
 * @param {string} url The camera's routes for this match.
 * @param {() => unknown} onClose
 */
export const openCatchUp = (url, onClose) => new CatchUpSheet(url, onClose);

class CatchUpSheet {
  #reader;
  /** The card pad reads the deck from the page, which has none between hands. */
  #deck = el("script", { type: "application/json", id: "deck" });

  /**
   * @param {string} url
   * @param {() => unknown} onClose
   */
  constructor(url, onClose) {
    this.url = url;
    this.sheet = openSheet("Take a picture of the table", { onClose });
    this.#reader = new SheetPhoto(this.sheet, () => this.#askForPhoto());
    this.#askForPhoto();
  }

  #askForPhoto() {
    const { message } = this.#reader;
    fill(
      this.sheet.body,
      message ? el("p", { class: "notice", role: "alert" }, message) : el("p", {}, INSTRUCTIONS),
    );
    fill(this.sheet.footer, this.#photoButtons());
  }

  #photoButtons() {
    return photoButtons((file) => this.#read(file));
  }

  /** @param {File} file */
  async #read(file) {
    const photo = await this.#reader.read(file, { url: `${this.url}/photo`, maxSidePx: TABLE_PHOTO_PX });
    if (!photo) return;
    const { deck, progress, groups } = photo.reading;
    this.sheet.dialog.append(fill(this.#deck, JSON.stringify(deck)));
    if (groups.length > 0 && mayHaveJoker(photo.reading)) this.#askForJokers(photo, progress);
    else this.#show(photo, progress, []);
  }

  /**
   * @param {Photo} photo
   * @param {Progress} progress
   */
  #askForJokers(photo, progress) {
    const marks = { cards: [], detections: {}, hidden: photo.reading.unread };
    fill(
      this.sheet.body,
      el("h3", { role: "alert" }, "Any jokers?"),
      photo.imageUrl && annotatedPhoto(photo.imageUrl, marks),
    );
    fill(
      this.sheet.footer,
      button("Add joker", () => this.#fixCards(photo, progress.version)),
      button("No jokers", () => this.#show(photo, progress, [])),
    );
  }

  /**
   * @param {Photo} photo
   * @param {{ version: number, groups: string[][], answers: number[] }} json
   */
  async #ask(photo, json) {
    const reply = await request(`${this.url}/photo/answers`, { json });
    if (!reply) toast(NO_CONNECTION);
    else if (reply.refusal) this.#reader.say(reply.refusal.message);
    else this.#show(photo, JSON.parse(reply.text).progress, json.answers);
  }

  /**
   * @param {Photo} photo
   * @param {number} version
   */
  #fixCards(photo, version) {
    editPhotoGroups(photo, (groups) => {
      // The next fix starts from these cards, and not from the photo's.
      photo.reading = withGroups(photo.reading, groups);
      this.#ask(photo, { version, groups, answers: [] });
    });
  }

  /**
   * @param {Photo} photo
   * @param {Progress} progress
   * @param {number[]} answers
   */
  #show(photo, { version, groups, found, problems, question, tap, ending }, answers) {
    const answer = (/** @type {number[]} */ given) => () =>
      this.#ask(photo, { version, groups, answers: given });
    const warnings =
      question && answers.length ? [] : [...problems, adviceFor(photo.reading)].filter(Boolean);
    const canFix = photo.reading.groups.length > 0 && (!question || warnings.length > 0);
    fill(
      this.sheet.body,
      found.map((sentence) => el("p", {}, sentence)),
      !question && !tap && !problems.length && el("p", {}, "The photo shows no new spread or hit."),
      warnings.map((sentence) => el("p", { class: "notice" }, sentence)),
      canFix && button("Add or fix a card", () => this.#fixCards(photo, version)),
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
 * @param {Photo["reading"]} reading
 * @param {string[][]} groups
 */
function withGroups(reading, groups) {
  const outlined = groups.map((cards) => {
    const before = reading.groups.find((group) => group.cards.some((card) => cards.includes(card)));
    return { cards, box: before?.box };
  });
  return { ...reading, groups: outlined, unread: [], sure: true, advice: null };
}
