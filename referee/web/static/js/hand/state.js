// What the server says about the hand in play.

import { pageData } from "../core/dom.js";

/**
 * @typedef {object} SeatState
 * @property {number} count
 * @property {string[]} known
 * @property {boolean} isShown
 * @property {string[]} reachable The located cards that the player could still play or show.
 * @property {string[]} moves The types of move to offer.
 * @property {string[] | null} endings The ways that the player can have won, or null for all of them.
 * @property {string | null} whyWait
 */
/**
 * See referee/web/pages/hand_view.py.
 * @typedef {object} HandFields
 * @property {number | null} turn
 * @property {number | null} dropper
 * @property {number | null} stoppedAt The turns played when the showdown began.
 * @property {number} handSize
 * @property {Record<number, SeatState>} seats
 * @property {Record<string, string>} locations Where each located card is, in words.
 * @property {{ owner: number, kind: string, cards: string[], accepts: string[] }[]} spreads
 */
/** @typedef {import("../table/result-sheet.js").State & HandFields} HandState */

/** @returns {HandState} */
export const handState = () => pageData("state");

export const isHandInPlay = () => "seats" in handState();

/** @param {number} player */
export const nameOf = (player) => handState().players[player].name;

/** @param {string} subject */
export const photoUrl = (subject) => `/matches/${document.body.dataset.match}/photo/${subject}`;

/**
 * Returns the seated players clockwise, starting with `first`.
 * @param {number} first
 */
export function clockwiseFrom(first) {
  const { order } = handState();
  const start = order.indexOf(first);
  return [...order.slice(start), ...order.slice(0, start)];
}
