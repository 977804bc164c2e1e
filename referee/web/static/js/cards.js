// Drawing cards.

import { el } from "./dom.js";

const RANKS = {
  A: "ace",
  2: "two",
  3: "three",
  4: "four",
  5: "five",
  6: "six",
  7: "seven",
  8: "eight",
  9: "nine",
  10: "ten",
  J: "jack",
  Q: "queen",
  K: "king",
};
const SUITS = { S: ["♠", "spades"], H: ["♥", "hearts"], C: ["♣", "clubs"], D: ["♦", "diamonds"] };
const IN_ORDER = "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ");

const rankOf = (card) => card.slice(0, -1);
const suitOf = (card) => card.slice(-1);

export const DECK = Object.keys(SUITS).flatMap((suit) => IN_ORDER.map((rank) => rank + suit));
export const label = (card) => `${rankOf(card)}${SUITS[suitOf(card)][0]}`;
export const inWords = (card) => `${RANKS[rankOf(card)]} of ${SUITS[suitOf(card)][1]}`;
export const isRed = (card) => "HD".includes(suitOf(card));

export const face = (card) =>
  el("span.card", { "data-suit": suitOf(card), role: "img", "aria-label": inWords(card) }, rankOf(card));

export function cardButton(card, onclick, { pressed = false, look = "" } = {}) {
  return el(
    look ? `button.${look}` : "button",
    { onclick, "aria-pressed": pressed, "data-card": card },
    face(card),
  );
}
