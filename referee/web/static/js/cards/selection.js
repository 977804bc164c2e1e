// What has been entered on the card pad. A selection is plain JSON, and is replaced, never changed.

import { JOKER_KEYS } from "./deck.js";
import { adviceFor, detectionsIn, mayHaveJoker } from "./reading.js";

/**
 * @typedef {object} Selection
 * @property {string[]} cards
 * @property {string} total As typed. A selection has cards or a total, never both.
 * @property {import("./reading.js").Detections} detections What a photo says about the cards that it read.
 * @property {string | null} editing The card that the next tap replaces.
 * @property {import("./reading.js").Point[]} hidden Where a photo counted a card that it could not read.
 * @property {string | null} advice
 * @property {boolean} asksForJokers Until the user says that the photo has no more of them.
 */

/** @type {Selection} */
export const EMPTY = {
  cards: [],
  total: "",
  detections: {},
  editing: null,
  hidden: [],
  advice: null,
  asksForJokers: false,
};

/**
 * @param {Selection} selection
 * @param {string} card
 * @param {number} maxCards
 * @returns {Selection}
 */
export function addCard(selection, card, maxCards) {
  const { cards, hidden, advice } = selection;
  return {
    ...selection,
    cards: maxCards === 1 ? [card] : [...cards, card],
    total: "",
    hidden: hidden.slice(1),
    advice: hidden.length === 1 ? null : advice,
  };
}

/**
 * Replacing a card with itself confirms it, and replacing it with null removes it.
 * @param {Selection} selection
 * @param {string} old
 * @param {string | null} card
 * @returns {Selection}
 */
export function replaceCard(selection, old, card) {
  const { [old]: detection, ...detections } = selection.detections;
  if (card && detection) {
    const alternatives = [old, ...detection.alternatives].filter((each) => each !== card);
    detections[card] = { ...detection, isDoubtful: false, alternatives };
  }
  const cards = selection.cards.flatMap((each) => (each === old ? (card ?? []) : each));
  return { ...selection, cards, detections, editing: firstDoubtful(cards, detections) };
}

/**
 * @param {import("./reading.js").Reading} reading
 * @param {string[]} cards Those of its cards that are being entered.
 * @param {number} maxCards
 * @returns {Selection}
 */
export function fromReading(reading, cards, maxCards) {
  const detections = detectionsIn(reading);
  const hidden = reading.unread.slice(0, maxCards - cards.length);
  const editing = firstDoubtful(cards, detections);
  return {
    ...EMPTY,
    cards,
    detections,
    editing,
    hidden,
    advice: adviceFor(reading),
    asksForJokers: mayHaveJoker(reading),
  };
}

/**
 * Returns the key of a joker that the photo may have missed. With the expected number of cards, it missed none.
 * @param {Selection} selection
 * @param {{ expected?: number, maxCards: number }} limits
 */
export function jokerToAskFor({ cards, hidden, asksForJokers }, { expected, maxCards }) {
  const hasRoom = hidden.length > 0 || (cards.length !== expected && cards.length < maxCards);
  return asksForJokers && hasRoom ? JOKER_KEYS.find((key) => !cards.includes(key)) : undefined;
}

/**
 * @param {string[]} cards
 * @param {import("./reading.js").Detections} detections
 */
const firstDoubtful = (cards, detections) => cards.find((card) => detections[card]?.isDoubtful) ?? null;
