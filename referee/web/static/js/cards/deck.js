// The deck, and how a card is named and drawn. A card is a string such as "10H".

import { el, pageData } from "../core/dom.js";

/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", J: "jack", Q: "queen", K: "king" };
const NUMBER_NAMES = "two three four five six seven eight nine ten".split(" ");
/** @type {Record<string, { symbol: string, name: string }>} */
const SUITS = {
  S: { symbol: "♠", name: "spades" },
  H: { symbol: "♥", name: "hearts" },
  C: { symbol: "♣", name: "clubs" },
  D: { symbol: "♦", name: "diamonds" },
};

/** @param {string} card */
const rankOf = (card) => card.slice(0, -1);

/** @param {string} card */
export const suitOf = (card) => card.slice(-1);

/** @param {string} card */
export const cardLabel = (card) => rankOf(card) + SUITS[suitOf(card)].symbol;

/** @param {string} card */
export function spellCard(card) {
  const rank = rankOf(card);
  return `${RANK_NAMES[rank] ?? NUMBER_NAMES[Number(rank) - 2]} of ${SUITS[suitOf(card)].name}`;
}

/** @returns {string[][]} The cards that the page's rules play with, by suit. See the `deck_data` macro. */
export function deckBySuit() {
  /** @type {string[]} */
  const deck = pageData("deck");
  return Object.keys(SUITS).map((suit) => deck.filter((card) => suitOf(card) === suit));
}

/** @param {string} card */
export const cardFace = (card) =>
  el(
    "span",
    { class: "card", "data-suit": suitOf(card), role: "img", "aria-label": spellCard(card) },
    rankOf(card),
  );

/** @param {string[]} cards */
export const cardFan = (cards) => el("span", { class: "fan" }, cards.map(cardFace));

/**
 * @param {string} card
 * @param {() => unknown} onclick
 * @param {{ isPressed?: boolean, isDoubtful?: boolean, location?: string }} state
 *   `location` says where the card is known to be instead, such as "in Ray's run".
 */
export function cardButton(card, onclick, { isPressed = false, isDoubtful = false, location } = {}) {
  const remark = isDoubtful ? "check this card" : location;
  const attributes = {
    class: `card-button${isDoubtful ? " doubtful" : ""}${location ? " elsewhere" : ""}`,
    "aria-label": remark ? `${spellCard(card)}, ${remark}` : spellCard(card),
    "aria-pressed": isPressed,
    "data-card": card,
    onclick,
  };
  return el("button", attributes, cardFace(card));
}
