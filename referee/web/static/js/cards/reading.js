// What the server read in a photo.

import { hasJokers } from "./deck.js";

/** See `RetakeHint.JOKERS`. The sheets ask about jokers instead of showing this. */
const JOKER_ADVICE = "A joker is easy to miss. Check for one.";

/** @typedef {[number, number]} Point A place in the photo, as fractions of its width and height. */
/** @typedef {[number, number, number, number]} Box Left, top, right and bottom, as fractions. */
/**
 * See `Reading` in card_vision/photo/result.py.
 * @typedef {object} Reading
 * @property {boolean} sure
 * @property {string | null} advice
 * @property {{ card: string, corners: Point[], doubtful: boolean, alternatives: string[] }[]} cards
 * @property {{ cards: string[], box?: Box }[]} groups
 * @property {Point[]} unread
 * @property {(number | null)[]} [owners] Each group's player, if the route knows the match.
 */
/** @typedef {Record<string, { at: Point, isDoubtful: boolean, alternatives: string[] }>} Detections */

/** @param {Reading} reading */
export function adviceFor({ advice, cards }) {
  if (advice === JOKER_ADVICE) return null;
  return advice ?? (cards.length ? null : "No cards were found.");
}

/**
 * The reader can miss a joker, so the user has to say whether there is one.
 * @param {Reading} reading
 */
export const mayHaveJoker = (reading) => hasJokers() && !reading.sure;

/**
 * @param {Reading} reading
 * @returns {Detections}
 */
export function detectionsIn(reading) {
  const topCorner = (/** @type {Point[]} */ corners) => corners.reduce((a, b) => (b[1] < a[1] ? b : a));
  return Object.fromEntries(
    reading.cards.map(({ card, corners, doubtful, alternatives }) => [
      card,
      { at: topCorner(corners), isDoubtful: doubtful, alternatives },
    ]),
  );
}
