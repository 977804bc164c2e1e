// The sheet for one photo of the whole table. The user checks each group of cards, and says whose it is.

import { button, el, fill, icon } from "../core/dom.js";
import { draft } from "../core/drafts.js";
import { openSheet } from "../core/sheets.js";
import { cardButton, cardLabel, isJoker, toCards } from "./deck.js";
import {
  emptyGroup,
  emptyGrouping,
  groupReading,
  handsOf,
  isMissingCard,
  keysFor,
  NOT_A_HAND,
  needsOwner,
  setCards,
  unusedJokers,
} from "./groups.js";
import { openCardPad } from "./pad.js";
import {
  adviceFor,
  annotatedPhoto,
  photoButtons,
  READING_PHOTO,
  readPhoto,
  TABLE_PHOTO_PX,
} from "./photo.js";

export const HANDS_DRAFT = "photo of hands";

/** @typedef {import("./groups.js").Group} Group */
/**
 * @typedef {object} GroupSheetOptions
 * @property {string} title
 * @property {string} confirmLabel
 * @property {string} draftName
 * @property {(sheet: GroupSheet) => unknown} onConfirm
 *   It calls `sheet.finish()`, or queues a write with `drafts: sheet.drafts`.
 * @property {{ player: number, name: string }[]} players With none, the groups have no owners.
 * @property {string} [url] The route that reads a photo.
 * @property {unknown} [basis] What the draft is based on.
 * @property {() => unknown} [onClose]
 */

/**
 * Lets the user add a card that a photo missed, or fix one that it misread.
 * @param {import("./photo.js").Photo} photo
 * @param {(groups: string[][]) => unknown} onDone
 */
export function editPhotoGroups(photo, onDone) {
  const onConfirm = (/** @type {GroupSheet} */ sheet) => {
    sheet.finish();
    onDone(sheet.grouping.groups.map(({ cards }) => toCards(cards)).filter((cards) => cards.length));
  };
  const options = { title: "Check the cards", confirmLabel: "Done", draftName: "photo groups", players: [] };
  new GroupSheet({ ...options, onConfirm }).usePhoto(photo);
}

export class GroupSheet {
  /** @type {string | null} */
  #imageUrl = null;
  /** The photo that is being read. @type {File | null} */
  #pendingPhoto = null;
  /** Shown until the next change. @type {string | null} */
  #message = null;
  /** The card that was tapped, to be fixed or moved. @type {string | null} */
  #tappedCard = null;

  /** @param {GroupSheetOptions} options */
  constructor(options) {
    this.options = options;
    this.players = options.players.map(({ player }) => player);
    this.drafts = [options.draftName];
    this.draft = draft(options.draftName, options.basis);
    /** @type {import("./groups.js").Grouping} */
    this.grouping = this.draft.read() ?? emptyGrouping();
    this.sheet = openSheet(options.title, { onClose: options.onClose });
    this.#draw();
  }

  get hands() {
    return handsOf(this.grouping.groups, this.players);
  }

  /** Closes the sheet and drops its draft. */
  finish() {
    this.draft.clear();
    this.sheet.close();
  }

  /** @param {File} file */
  async read(file) {
    this.#pendingPhoto = file;
    this.#say(READING_PHOTO);
    const photo = await readPhoto(file, { url: this.options.url, maxSidePx: TABLE_PHOTO_PX });
    if (!this.sheet.dialog.open || this.#pendingPhoto !== file) return;
    if ("error" in photo) this.#say(photo.error);
    else this.usePhoto(photo);
  }

  /** @param {import("./photo.js").Photo} photo */
  usePhoto({ reading, imageUrl }) {
    if (!reading.groups.length && !reading.unread.length) return this.#say(adviceFor(reading));
    this.#imageUrl = imageUrl;
    this.grouping = groupReading(reading, this.players);
    this.#save();
    this.sheet.body.scrollTo(0, 0);
  }

  /** @param {string | null} message */
  #say(message) {
    this.#message = message;
    this.#draw();
    this.sheet.body.scrollTo(0, 0);
  }

  #save() {
    this.#message = this.#tappedCard = null;
    if (this.grouping.groups.length) this.draft.save(this.grouping);
    else this.draft.clear();
    this.#draw();
  }

  #reset() {
    this.#imageUrl = this.#pendingPhoto = null;
    this.grouping = emptyGrouping();
    this.#save();
  }

  /**
   * @param {Group} group
   * @param {string | null} editing The card to replace, if any.
   */
  #edit(group, editing) {
    const { grouping } = this;
    const { groups, detections, takenAt } = grouping;
    const locations = groups.flatMap((other, index) =>
      other === group
        ? []
        : other.cards.filter((card) => !isJoker(card)).map((card) => [card, `in group ${index + 1}`]),
    );
    /** @type {import("./pad.js").PadAction["run"]} */
    const run = (selection, pad) => {
      pad.finish();
      setCards(grouping, group, keysFor(grouping, group, selection.cards));
      Object.assign(detections, selection.detections);
      const wasMissingCard = group.hidden.length > 0;
      group.hidden = [];
      if (wasMissingCard && !groups.some(isMissingCard)) grouping.advice = null;
      this.#save();
    };
    const title = `Group ${groups.indexOf(group) + 1}`;
    openCardPad({
      title,
      draftName: title,
      basis: takenAt,
      start: {
        cards: toCards(group.cards),
        hidden: group.hidden,
        detections,
        editing: editing && isJoker(editing) ? "JK" : editing,
      },
      locations: Object.fromEntries(locations),
      minCards: 0,
      actions: [{ label: "Done", run }],
    });
  }

  get #asksForJokers() {
    return Boolean(this.grouping.asksForJokers) && unusedJokers(this.grouping.groups).length > 0;
  }

  /** @param {Group} group */
  #addJoker(group) {
    const { grouping } = this;
    setCards(grouping, group, [...group.cards, unusedJokers(grouping.groups)[0]]);
    if (group.hidden.shift() && !grouping.groups.some(isMissingCard)) grouping.advice = null;
    this.#save();
  }

  /** One tap answers for the whole photo, and dismisses any card that the reader only suspected. */
  #jokerQuestion() {
    const { grouping } = this;
    const isMarked = grouping.groups.some(isMissingCard);
    const hasJoker = grouping.groups.some(({ cards }) => cards.some(isJoker));
    const answer = () => {
      for (const group of grouping.groups) group.hidden = [];
      grouping.groups = grouping.groups.filter(({ cards }) => cards.length);
      grouping.asksForJokers = false;
      if (isMarked) grouping.advice = null;
      this.#save();
    };
    if (isMarked) return button("No card is missing", answer);
    return button(hasJoker ? "No more jokers" : "No jokers", answer, "primary");
  }

  #draw() {
    const { body, footer } = this.sheet;
    const { groups, detections, advice } = this.grouping;
    const notice = this.#message ?? advice;
    const marks = {
      cards: groups.flatMap(({ cards }) => cards).filter((card) => detections[card]?.isDoubtful),
      detections,
      hidden: groups.filter(isMissingCard).flatMap(({ hidden }) => hidden),
      boxes: groups.map(({ box }) => box),
    };
    const { scrollTop } = body;
    const focusedIndex = [...body.querySelectorAll("button")].findIndex((each) => each.matches(":focus"));
    fill(
      body,
      notice && el("p", { class: "notice", role: "status" }, notice),
      this.#asksForJokers && el("h3", {}, "Any jokers? Add each one to its group."),
      this.#imageUrl && annotatedPhoto(this.#imageUrl, marks),
      groups.map((group, index) => this.#groupPanel(group, index + 1)),
      this.players.length > 0 &&
        el(
          "div",
          { class: "buttons" },
          photoButtons((file) => this.read(file)),
        ),
      this.players.length > 0 &&
        groups.length > 0 &&
        el("button", { class: "link", onclick: () => this.#reset() }, "Clear"),
    );
    fill(footer, this.#mainButton());
    body.scrollTop = scrollTop;
    body.querySelectorAll("button")[focusedIndex]?.focus({ preventScroll: true });
  }

  #mainButton() {
    if (this.#asksForJokers) return this.#jokerQuestion();
    const { groups } = this.grouping;
    const unowned = this.players.length && groups.filter(needsOwner).length;
    const showUnowned = () =>
      this.sheet.body.querySelector(".needs-owner")?.scrollIntoView({ block: "center" });
    if (unowned) return button(`${unowned} still to mark`, showUnowned);
    const incomplete = groups.find(isMissingCard);
    if (incomplete) {
      const label = `Add the hidden card in group ${groups.indexOf(incomplete) + 1}`;
      return button(label, () => this.#edit(incomplete, null), "primary");
    }
    const confirm = button(this.options.confirmLabel, () => this.options.onConfirm(this), "primary");
    confirm.disabled = this.players.length > 0 && !this.hands.length;
    return confirm;
  }

  /**
   * @param {Group} group
   * @param {number} number
   */
  #groupPanel(group, number) {
    const tapped = this.#tappedCard;
    const card = (/** @type {string} */ each) => {
      const toggle = () => {
        this.#tappedCard = tapped === each ? null : each;
        this.#draw();
        this.sheet.body.querySelectorAll(".group")[number - 1].scrollIntoView({ block: "nearest" });
      };
      const isDoubtful = this.grouping.detections[each]?.isDoubtful;
      return cardButton(each, toggle, { isPressed: tapped === each, isDoubtful });
    };
    const isMissing = isMissingCard(group);
    const addAttributes = {
      class: isMissing ? "add-card doubtful" : "add-card",
      "aria-label": isMissing ? "Add the hidden card" : "Add a card",
      onclick: () => this.#edit(group, null),
    };
    const add = el("button", addAttributes, isMissing ? "?" : icon("plus"));
    const isUnowned = this.players.length > 0 && needsOwner(group);
    return el(
      "div",
      {
        class: `panel stack group${isUnowned ? " needs-owner" : ""}`,
        role: "group",
        "aria-label": `Group ${number}`,
      },
      el(
        "div",
        { class: "chosen" },
        el("b", { class: "group-number" }, number),
        group.cards.map(card),
        add,
        this.#asksForJokers && chip("Add joker", () => this.#addJoker(group)),
      ),
      tapped && group.cards.includes(tapped) ? this.#cardChoices(group, tapped) : this.#ownerChoices(group),
    );
  }

  /**
   * @param {Group} from
   * @param {string} card
   */
  #cardChoices(from, card) {
    const moveTo = (/** @type {Group} */ to) => () => {
      setCards(this.grouping, to, [...to.cards, card]);
      this.#save();
    };
    return el(
      "div",
      { class: "cluster" },
      chip(`Not ${cardLabel(card)}`, () => this.#edit(from, card)),
      this.grouping.groups.map((to, index) => to !== from && chip(`Move to ${index + 1}`, moveTo(to))),
      chip("Move to a new group", moveTo(emptyGroup())),
    );
  }

  /** @param {Group} group */
  #ownerChoices(group) {
    if (!this.players.length) return null;
    const owners = [...this.options.players, { player: NOT_A_HAND, name: "Not a hand" }];
    const choices = owners.map(({ player, name }) => {
      const choose = () => {
        group.owner = player;
        this.#save();
      };
      return chip(name, choose, group.owner === player);
    });
    const isEntered = group.owner !== null && !owners.some(({ player }) => player === group.owner);
    return [
      el("div", { class: "cluster" }, choices),
      isEntered &&
        el("p", { class: "hint" }, "That hand has already been entered, so these cards are left out."),
    ];
  }
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {boolean} [isPressed]
 */
const chip = (label, onclick, isPressed) =>
  el("button", { class: "chip", "aria-pressed": isPressed, onclick }, label);
