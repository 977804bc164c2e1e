// The deck, and how a card is named and drawn. A card is a string such as "10H", or "JK" for a joker.
// A sheet that edits cards needs to tell the two jokers apart, so it works with keys: the second joker is "JK2".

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

export const JOKER_KEYS = ["JK", "JK2"];

/** @param {string} card */
export const isJoker = (card) => card.startsWith("JK");

/**
 * Returns a different key for each card.
 * @param {string[]} cards
 */
export function toKeys(cards) {
  let jokers = 0;
  return cards.map((card) => (isJoker(card) ? (JOKER_KEYS[jokers++] ?? `JK${jokers}`) : card));
}

/** @param {string} key */
export const toCard = (key) => (isJoker(key) ? "JK" : key);

/** @param {string[]} keys */
export const toCards = (keys) => keys.map(toCard);

/** @param {string} card */
const rankOf = (card) => (isJoker(card) ? "★" : card.slice(0, -1));

/** @param {string} card */
export const suitOf = (card) => (isJoker(card) ? "joker" : card.slice(-1));

/** @param {string} card */
export const cardLabel = (card) => (isJoker(card) ? "Joker" : rankOf(card) + SUITS[suitOf(card)].symbol);

/** @param {string} card */
export function spellCard(card) {
  if (isJoker(card)) return "joker";
  const rank = rankOf(card);
  return `${RANK_NAMES[rank] ?? NUMBER_NAMES[Number(rank) - 2]} of ${SUITS[suitOf(card)].name}`;
}

/** @returns {string[]} The cards that the page's rules play with. See the `deck_data` macro. */
const deck = () => pageData("deck");

export const hasJokers = () => deck().some(isJoker);

/**
 * Lays the deck out by suit. Any jokers come at the ends of the last two suits.
 * @param {(key: string) => HTMLElement} drawKey
 */
export function deckGrid(drawKey) {
  const keys = toKeys(deck());
  const suits = Object.keys(SUITS).map((suit) => keys.filter((key) => suitOf(key) === suit));
  for (const [index, joker] of keys.filter(isJoker).entries()) suits[2 + index].push(joker);
  const rows = suits.map((suit) => el("div", { class: "suit" }, suit.map(drawKey)));
  const grid = el("div", { class: "deck" }, rows);
  const columns = Math.max(...suits.map((suit) => suit.length));
  grid.style.setProperty("--ranks", String(columns));
  grid.style.setProperty("--half-ranks", String(Math.ceil(columns / 2)));
  return grid;
}

/** @param {string} card */
const cardFace = (card) =>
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
