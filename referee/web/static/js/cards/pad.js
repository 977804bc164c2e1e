// The card pad: a sheet that takes cards by tap, by photo, or as a total. Nothing counts until an action is tapped.

import { el, fill, listen } from "../core/dom.js";
import { draft } from "../core/drafts.js";
import { clearFieldError } from "../core/prompts.js";
import { openSheet } from "../core/sheets.js";
import { annotatedPhoto } from "./annotated-photo.js";
import { cardButton, cardLabel, deckGrid, isJoker, toCard, toCards, toKeys } from "./deck.js";
import { padQuestion } from "./pad-questions.js";
import { photoButtons, SheetPhoto } from "./photo.js";
import { adviceFor, mayHaveJoker } from "./reading.js";
import { addCard, EMPTY, fromReading, jokerToAskFor, replaceCard } from "./selection.js";

const DISMISS_MS = 1500;

/** @typedef {import("./selection.js").Selection} Selection */
/**
 * @typedef {object} PadAction
 * @property {string} label
 * @property {import("../core/dom.js").Children} [content] Shown instead of the label.
 * @property {string} [prompt] Shown above the buttons, if this is the first.
 * @property {(selection: Selection, pad: CardPad) => unknown} run
 *   It calls `pad.finish()`, or queues a write with `drafts: pad.drafts`, which closes the pad once accepted.
 */
/**
 * @typedef {object} PadOptions
 * @property {string} title
 * @property {string} draftName
 * @property {PadAction[]} actions The first is the main one.
 * @property {unknown} [basis] What the draft is based on, besides `start`.
 * @property {Partial<Selection>} [start]
 * @property {Record<string, string>} [locations] Where each card is that cannot be here, in words.
 * @property {string[]} [offered] The cards to show first. The whole deck is a tap away.
 * @property {string[]} [ignored] Cards that a photo may show but that are not being entered.
 * @property {number} [expected] How many cards there should be.
 * @property {number} [minCards]
 * @property {number} [maxCards]
 * @property {boolean} [acceptsTotal]
 * @property {import("./photo.js").PhotoRoute} [photoRoute]
 * @property {string | Node} [hint] Shown until a card is chosen.
 */

/** @param {PadOptions} options */
export const openCardPad = (options) => new CardPad(options);

export class CardPad {
  #photo;
  /** A card that is known to be elsewhere counts on its second tap. @type {string | null} */
  #warnedCard = null;
  #photoArea = el("div", { class: "stack pad-photo", "aria-live": "polite" });
  #chosen = el("div", { class: "chosen", role: "group", "aria-label": "Chosen cards" });
  #question = el("div", { class: "pad-question" });
  #keys = el("div", { class: "pad-keys" });
  #warning = el("p", { class: "notice pad-warning", role: "status" });
  #clear = el("button", { class: "link", onclick: () => this.#reset() }, "Clear");
  #total = el("input", {
    name: "total",
    autocomplete: "off",
    inputmode: "numeric",
    placeholder: "Count",
    "aria-label": "Count",
  });

  /** @param {PadOptions} options */
  constructor(options) {
    const { title, draftName, basis, start = {}, acceptsTotal } = options;
    this.options = { minCards: 1, maxCards: Number.POSITIVE_INFINITY, ...options };
    this.offered = toKeys(options.offered ?? []);
    this.drafts = [draftName];
    this.draft = draft(draftName, [start.cards, start.total, basis]);
    /** @type {Selection} */
    this.selection = { ...EMPTY, ...start, cards: toKeys(start.cards ?? []), ...this.draft.read() };
    if (start.editing && this.selection.cards.includes(start.editing)) this.selection.editing = start.editing;

    this.sheet = openSheet(title);
    this.#photo = new SheetPhoto(this.sheet, () => this.#draw());
    const { dialog, header, body } = this.sheet;
    dialog.classList.add("card-pad");
    if (options.actions[0]?.prompt) this.sheet.footer.dataset.prompt = options.actions[0].prompt;
    // A long name is cut short, but not the word after it, which says what the cards are.
    const [, name, rest] = title.match(/^(.+)('s \w+)$/) ?? [title, title, ""];
    fill(/** @type {HTMLElement} */ (header.firstChild), el("bdi", { class: "truncate" }, name), rest);
    if (!("visitor" in document.body.dataset))
      header.lastChild?.before(...photoButtons((file) => this.#read(file), { iconsOnly: true }));
    header.append(this.#warning);
    const entry = el("div", { class: "pad-entry" }, this.#chosen, this.#clear, acceptsTotal && this.#total);
    fill(body, this.#photoArea, entry, this.#question, this.#keys);
    this.#total.addEventListener("input", () => this.#update({ ...EMPTY, total: this.#total.value }));
    this.#total.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      this.sheet.footer.querySelector("button")?.click();
    });
    listen("refused", ({ refusal }) => {
      const misfit = this.selection.cards.find((key) => toCard(key) === refusal.misfit_card);
      if (misfit && dialog.open) this.#update(replaceCard(this.selection, misfit, null));
    });
    this.#draw();
  }

  /** Closes the pad and drops its draft. */
  finish() {
    this.draft.clear();
    this.sheet.close();
  }

  /**
   * Says why the pad is no longer needed, and closes it late enough that a tap under way does nothing.
   * @param {string} reason
   */
  dismiss(reason) {
    const { body, footer, close } = this.sheet;
    body.inert = footer.inert = true;
    this.draft.clear();
    this.#warn(reason);
    setTimeout(close, DISMISS_MS);
  }

  /** @param {Partial<Selection>} changes */
  #update = (changes) => {
    this.selection = { ...this.selection, ...changes };
    this.draft.save(this.selection);
    this.#photo.message = null;
    clearFieldError();
    this.#draw();
  };

  /**
   * A warning covers the title, so that no key moves under the finger.
   * @param {string} text
   */
  #warn(text) {
    fill(this.#warning, text);
  }

  #reset() {
    this.#photo.clear();
    this.#update(EMPTY);
  }

  /** @param {string} card */
  #tapKey = (card) => {
    const { selection } = this;
    const { cards, editing } = selection;
    const location = this.options.locations?.[toCard(card)];
    if (card === editing) return this.#update(replaceCard(selection, card, card));
    if (cards.includes(card) && editing) return this.#warn(`You already have ${cardLabel(card)}.`);
    if (cards.includes(card)) return this.#update(replaceCard(selection, card, null));
    if (location && this.#warnedCard !== card) {
      this.#warnedCard = card;
      const subject = isJoker(card) ? "One joker" : cardLabel(card);
      return this.#warn(`${subject} is ${location}. Tap it again to use it anyway.`);
    }
    this.#update(
      editing ? replaceCard(selection, editing, card) : addCard(selection, card, this.options.maxCards),
    );
  };

  /** @param {string} card */
  #tapChosen(card) {
    const { detections, editing } = this.selection;
    if (detections[card]) this.#update({ editing: editing === card ? null : card });
    else this.#update(replaceCard(this.selection, card, null));
  }

  /** @param {File} file */
  async #read(file) {
    const { photoRoute, expected } = this.options;
    const fields = { expect: expected, ...photoRoute?.fields };
    const photo = await this.#photo.read(file, { ...photoRoute, fields });
    if (!photo) return;
    this.#usePhoto(photo);
    this.sheet.body.scrollTo(0, 0);
    this.#question.firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  /** @param {import("./photo.js").Photo} photo */
  #usePhoto({ reading, imageUrl }) {
    const { ignored = [], maxCards } = this.options;
    const cards = reading.cards.map(({ card }) => card).filter((card) => !ignored.includes(card));
    if (!cards.length && !(reading.unread.length && mayHaveJoker(reading)))
      return this.#photo.say(
        reading.cards.length ? "Those cards are already on the table." : adviceFor(reading),
      );
    this.#photo.imageUrl = imageUrl;
    if (cards.length > maxCards) {
      this.offered = mayHaveJoker(reading) ? [...cards, "JK"] : cards;
      return this.#update({
        detections: {},
        editing: null,
        hidden: [],
        asksForJokers: false,
        advice: "Tap the card that you mean.",
      });
    }
    this.#update(fromReading(reading, cards, maxCards));
  }

  #draw() {
    const { dialog, body, footer } = this.sheet;
    const { cards, total, editing, hidden, advice } = this.selection;
    const focused = document.activeElement?.closest("[data-card]");
    const focusedArea = [this.#keys, this.#chosen].find((area) => focused && area.contains(focused));
    const { scrollTop } = body;
    const showsDeck = !this.offered.length || Boolean(editing || hidden.length);
    const joker = jokerToAskFor(this.selection, this.options);
    const notice = this.#photo.message ?? ((editing || !hidden.length) && advice);

    dialog.classList.toggle("has-deck", showsDeck);
    fill(this.#warning);
    fill(
      this.#photoArea,
      this.#photo.imageUrl && annotatedPhoto(this.#photo.imageUrl, this.selection),
      notice && el("p", { class: "notice" }, notice),
    );
    fill(this.#chosen, this.#chosenCards());
    fill(this.#question, padQuestion(this.selection, joker, { update: this.#update, tapKey: this.#tapKey }));
    fill(this.#keys, showsDeck ? deckGrid(this.#key) : this.#offeredCards());
    fill(footer, this.#actions(hidden.length > 0 || Boolean(joker)));
    this.#clear.hidden = !cards.length && !total;
    this.#total.hidden = cards.length > 0;
    if (this.#total.value !== total) this.#total.value = total;

    body.scrollTop = scrollTop;
    const again = focusedArea?.querySelector(`[data-card="${focused?.getAttribute("data-card")}"]`);
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  }

  #chosenCards() {
    const { cards, total, detections, editing } = this.selection;
    const { expected, acceptsTotal, maxCards, hint } = this.options;
    const prompt =
      hint ?? (acceptsTotal ? "Tap the cards, or type" : `Tap the card${maxCards === 1 ? "" : "s"}.`);
    const progress = expected && cards.length !== expected && `${cards.length} of ${expected}`;
    const text = cards.length ? progress : !total && prompt;
    const chosenCard = (/** @type {string} */ card) =>
      cardButton(card, () => this.#tapChosen(card), {
        isPressed: card === editing,
        isDoubtful: detections[card]?.isDoubtful,
      });
    return [...cards.map(chosenCard), text && el("span", { class: "hint" }, text)];
  }

  /** @param {string} card */
  #key = (card) => {
    const isPressed = this.selection.cards.includes(card);
    const location = isPressed ? undefined : this.options.locations?.[toCard(card)];
    return cardButton(card, () => this.#tapKey(card), { isPressed, location });
  };

  #offeredCards() {
    const showDeck = () => {
      this.offered = [];
      this.#draw();
    };
    return [
      el("div", { class: "offered" }, this.offered.map(this.#key)),
      el("button", { class: "link", onclick: showDeck }, "Another card"),
    ];
  }

  /** @param {boolean} mayLackCard Whether a question about a missing card is still open. */
  #actions(mayLackCard) {
    const { cards, total } = this.selection;
    const disabled = mayLackCard || (cards.length < this.options.minCards && !total.trim());
    return this.options.actions.map(({ label, content = label, run }, index) => {
      const onclick = () => run({ ...this.selection, cards: toCards(cards) }, this);
      return el(
        "button",
        { class: index ? "button" : "button primary", "aria-label": label, disabled, onclick },
        content,
      );
    });
  }
}
