// The sheet for one photo of the whole table. The user checks each group of cards, and says whose it is.

import { button, el, fill } from "../core/dom.js";
import { draft } from "../core/drafts.js";
import { openSheet } from "../core/sheets.js";
import { annotatedPhoto } from "./annotated-photo.js";
import { isJoker, toCard, toCards } from "./deck.js";
import { groupPanel } from "./group-panel.js";
import {
  correctGroup,
  declineJokers,
  emptyGrouping,
  groupReading,
  handsOf,
  isMissingCard,
  mayLackJoker,
  needsOwner,
} from "./groups.js";
import { openCardPad } from "./pad.js";
import { photoButtons, SheetPhoto, TABLE_PHOTO_PX } from "./photo.js";
import { adviceFor } from "./reading.js";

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
  #photo;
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
    this.#photo = new SheetPhoto(this.sheet, () => this.#draw());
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
    const photo = await this.#photo.read(file, { url: this.options.url, maxSidePx: TABLE_PHOTO_PX });
    if (photo) this.usePhoto(photo);
  }

  /** @param {import("./photo.js").Photo} photo */
  usePhoto({ reading, imageUrl }) {
    if (!reading.groups.length && !reading.unread.length) return this.#photo.say(adviceFor(reading));
    this.#photo.imageUrl = imageUrl;
    this.grouping = groupReading(reading, this.players);
    this.#save();
    this.sheet.body.scrollTo(0, 0);
  }

  #save() {
    this.#photo.message = this.#tappedCard = null;
    if (this.grouping.groups.length) this.draft.save(this.grouping);
    else this.draft.clear();
    this.#draw();
  }

  #reset() {
    this.#photo.clear();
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
      correctGroup(grouping, group, selection);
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
        editing: editing && toCard(editing),
      },
      locations: Object.fromEntries(locations),
      minCards: 0,
      actions: [{ label: "Done", run }],
    });
  }

  #noJokersButton() {
    const { groups } = this.grouping;
    const decline = () => {
      declineJokers(this.grouping);
      this.#save();
    };
    if (groups.some(isMissingCard)) return button("No card is missing", decline);
    const hasJoker = groups.some(({ cards }) => cards.some(isJoker));
    return button(hasJoker ? "No more jokers" : "No jokers", decline, "primary");
  }

  #draw() {
    const { body, footer } = this.sheet;
    const { groups, detections, advice } = this.grouping;
    const notice = this.#photo.message ?? advice;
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
      mayLackJoker(this.grouping) && el("h3", {}, "Any jokers? Add each one to its group."),
      this.#photo.imageUrl && annotatedPhoto(this.#photo.imageUrl, marks),
      groups.map((group, index) => this.#panel(group, index)),
      this.players.length > 0 && this.#retakeControls(),
    );
    fill(footer, this.#mainButton());
    body.scrollTop = scrollTop;
    body.querySelectorAll("button")[focusedIndex]?.focus({ preventScroll: true });
  }

  #mainButton() {
    if (mayLackJoker(this.grouping)) return this.#noJokersButton();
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

  #retakeControls() {
    const buttons = photoButtons((file) => this.read(file));
    const clear = el("button", { class: "link", onclick: () => this.#reset() }, "Clear");
    return [el("div", { class: "buttons" }, buttons), this.grouping.groups.length > 0 && clear];
  }

  /**
   * @param {Group} group
   * @param {number} index
   */
  #panel(group, index) {
    return groupPanel(group, {
      grouping: this.grouping,
      players: this.options.players,
      tappedCard: this.#tappedCard,
      onTap: (card) => {
        this.#tappedCard = card;
        this.#draw();
        this.sheet.body.querySelectorAll(".group")[index].scrollIntoView({ block: "nearest" });
      },
      onEdit: (card) => this.#edit(group, card),
      onChange: () => this.#save(),
    });
  }
}
