// The hands that this phone has tallied and not yet sent. They outlast a closed browser and a new release,
// so what is stored here may gain fields but never change one.

import { emit } from "../dom.js";
import { keep, recall } from "../kept.js";

const QUEUE = "queued hands";
const LAST_TABLE = "last table";

/** @typedef {{ id: string, name: string }} Player */
/** @typedef {{ ending: string, label: string, points: number, hasDropper: boolean, needsDropper?: boolean, asksWhoWasLower?: boolean }} Ending */
/** @typedef {{ id: string, ending: string, winner: Player, dropper?: Player, also_lower?: Player[], at?: number }} Hand */
/**
 * One match's part of the queue. The rest of it is what the server last said of that match.
 * @typedef {object} Sheet
 * @property {string} id
 * @property {string} household
 * @property {string | null} url Null for a rematch that the server has not yet started.
 * @property {number} seen
 * @property {{ match: string, version: number }} [basis] Where the seats and rules came from.
 * @property {number} [at] When a rematch was started, by this phone's clock.
 * @property {number} hand
 * @property {boolean} isOver
 * @property {(Player & { points: number })[]} seats
 * @property {Ending[]} endings
 * @property {number | null} target
 * @property {string} [balances] In words, where there is a stake. Empty once they are out of date.
 * @property {Hand[]} hands
 * @property {string[]} withdrawn
 */

export const newId = () =>
  [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("-");

/** @returns {Sheet[][]} For each match that was left with no signal, its sheet and those of its rematches. */
export const queued = () => recall(QUEUE) ?? [];

/** @returns {Sheet | undefined} */
export const lastTable = () => recall(LAST_TABLE);

/** @param {Sheet} sheet */
export const noteTable = (sheet) => keep(LAST_TABLE, sheet, { forGood: true });

/** @param {string | null | undefined} url */
export const runOf = (url) => queued().find((run) => run.some((sheet) => sheet.url === url));

/**
 * Another tab may have changed the queue, so every change starts from what is stored.
 * @param {Sheet} sheet If it is in no run, it begins one.
 * @param {(run: Sheet[], sheet: Sheet) => void} how
 */
export function change(sheet, how) {
  const runs = queued();
  const run = runs.find((each) => each.some(({ id }) => id === sheet.id)) ?? runs[runs.push([sheet]) - 1];
  how(run, run.find(({ id }) => id === sheet.id) ?? sheet);
  const isLeft = (/** @type {Sheet[]} */ sheets) =>
    sheets.length > 1 || sheets.some(({ hands, withdrawn }) => hands.length + withdrawn.length);
  keep(QUEUE, runs.filter(isLeft), { forGood: true });
  emit("queue");
}

/**
 * @param {Sheet} sheet
 * @param {Hand[]} hands
 * @returns {Sheet}
 */
export const rematchOf = (sheet, hands = []) => ({
  ...sheet,
  ...{ id: newId(), url: null, seen: 0, hand: 1, isOver: false, hands, withdrawn: [] },
  at: hands[0]?.at ?? Date.now(),
  balances: sheet.balances && "",
  seats: sheet.seats.map((seat) => ({ ...seat, points: 0 })),
});

/**
 * Each seat with its wins, counting these hands at what the server said that each ending is worth.
 * @param {Sheet} sheet
 */
export const seatsAfter = (sheet, hands = sheet.hands) =>
  sheet.seats.map((seat) => ({
    ...seat,
    points: hands.reduce(
      (sum, hand) => sum + (hand.winner.id === seat.id ? endingOf(sheet, hand).points : 0),
      seat.points,
    ),
  }));

/**
 * @param {Sheet} sheet
 * @param {Hand} hand
 */
export const endingOf = (sheet, hand) =>
  /** @type {Ending} */ (sheet.endings.find(({ ending }) => ending === hand.ending));

/**
 * @param {Sheet} sheet
 * @param {Hand} hand
 */
export const inWords = (sheet, hand) =>
  `${hand.winner.name}: ${hand.dropper ? `caught ${hand.dropper.name}'s drop` : endingOf(sheet, hand).label.toLowerCase()}`;
