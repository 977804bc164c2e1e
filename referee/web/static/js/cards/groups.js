// The groups of cards in a photo of the whole table, such as hands and spreads.

import { isJoker, JOKER_KEYS, toCards, toKeys } from "./deck.js";
import { adviceFor, detectionsIn, mayHaveJoker } from "./reading.js";

/** See referee/assist/reading_checks.py. */
export const NOT_A_HAND = -1;
/** How far outside a group's box its hidden card may lie, as a fraction of the photo. */
const HIDDEN_CARD_MARGIN = 0.03;

/** @typedef {import("./reading.js").Point} Point */
/**
 * @typedef {object} Group
 * @property {string[]} cards As keys, so that the two jokers differ. See `toKeys`.
 * @property {number | null} owner A player, `NOT_A_HAND`, or null until the user says.
 * @property {Point[]} hidden Where the photo counted a card that it could not read.
 * @property {import("./reading.js").Box} [box]
 */
/**
 * @typedef {object} Grouping
 * @property {Group[]} groups
 * @property {import("./reading.js").Detections} detections
 * @property {string | null} advice
 * @property {boolean} [asksForJokers] Until the user says that the photo has no more of them.
 * @property {number} takenAt Tells one photo from the next.
 */

/** @returns {Grouping} */
export const emptyGrouping = () => ({ groups: [], detections: {}, advice: null, takenAt: 0 });

/** @returns {Group} */
export const emptyGroup = () => ({ cards: [], owner: null, hidden: [] });

/** @param {Group} group */
export const isMissingCard = (group) => group.owner !== NOT_A_HAND && group.hidden.length > 0;

/** @param {Group} group */
export const needsOwner = (group) => group.owner === null && (group.cards.length > 0 || isMissingCard(group));

/**
 * Groups that need an owner come first, then hands to check, then the rest.
 * @param {import("./reading.js").Reading} reading
 * @param {number[]} players Those whose hands are wanted. Anyone else's is not asked for again.
 * @returns {Grouping}
 */
export function groupReading(reading, players) {
  const keys = toKeys(reading.groups.flatMap(({ cards }) => cards));
  /** @type {Group[]} */
  const groups = reading.groups.map(({ cards, box }, index) => {
    const owner = reading.owners?.[index] ?? null;
    const isWanted = owner === null || players.includes(owner);
    return { cards: keys.splice(0, cards.length), box, hidden: [], owner: isWanted ? owner : NOT_A_HAND };
  });
  for (const point of reading.unread) placeHiddenCard(groups, point);
  const priority = (/** @type {Group} */ { owner }) => (owner === null ? 0 : owner === NOT_A_HAND ? 2 : 1);
  groups.sort((a, b) => priority(a) - priority(b));
  return {
    groups,
    detections: detectionsIn(reading),
    advice: adviceFor(reading),
    asksForJokers: mayHaveJoker(reading),
    takenAt: Date.now(),
  };
}

/**
 * Gives the card to the group that it lies in, or to a group of its own.
 * @param {Group[]} groups
 * @param {Point} point
 */
function placeHiddenCard(groups, point) {
  const [nearest] = [...groups].sort((a, b) => distance(point, a) - distance(point, b));
  const [[x, y], margin] = [point, HIDDEN_CARD_MARGIN];
  if (nearest && distance(point, nearest) < margin) nearest.hidden.push(point);
  else
    groups.push({ ...emptyGroup(), hidden: [point], box: [x - margin, y - margin, x + margin, y + margin] });
}

/**
 * @param {Point} point
 * @param {Group} group
 */
function distance([x, y], { box }) {
  if (!box) return Number.POSITIVE_INFINITY;
  const [left, top, right, bottom] = box;
  return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
}

/**
 * Sets a group's cards, and takes them out of every other group.
 * @param {Grouping} grouping
 * @param {Group} group It is added if it is new.
 * @param {string[]} cards
 */
export function setCards({ groups }, group, cards) {
  for (const other of groups) other.cards = other.cards.filter((card) => !cards.includes(card));
  group.cards = cards;
  if (!groups.includes(group)) groups.push(group);
}

/** @param {Group[]} groups */
const unusedJokers = (groups) => JOKER_KEYS.filter((key) => !groups.some(({ cards }) => cards.includes(key)));

/** @param {Grouping} grouping */
export const mayLackJoker = ({ asksForJokers, groups }) =>
  Boolean(asksForJokers) && unusedJokers(groups).length > 0;

/**
 * Gives a group the cards that the user entered for it. It takes another's joker only if none is unused.
 * @param {Grouping} grouping
 * @param {Group} group
 * @param {import("./selection.js").Selection} selection
 */
export function correctGroup(grouping, group, { cards, detections }) {
  const others = grouping.groups.filter((other) => other !== group);
  const jokers = [...new Set([...unusedJokers(others), ...JOKER_KEYS])];
  const keys = cards.flatMap((card) => (isJoker(card) ? jokers.splice(0, 1) : card));
  setCards(grouping, group, keys);
  Object.assign(grouping.detections, detections);
  resolveHidden(grouping, group, group.hidden.length);
}

/**
 * @param {Grouping} grouping
 * @param {Group} group
 */
export function addJoker(grouping, group) {
  setCards(grouping, group, [...group.cards, unusedJokers(grouping.groups)[0]]);
  resolveHidden(grouping, group, 1);
}

/**
 * One answer is for the whole photo, and dismisses any card that the reader only suspected.
 * @param {Grouping} grouping
 */
export function declineJokers(grouping) {
  if (grouping.groups.some(isMissingCard)) grouping.advice = null;
  for (const group of grouping.groups) group.hidden = [];
  grouping.groups = grouping.groups.filter(({ cards }) => cards.length);
  grouping.asksForJokers = false;
}

/**
 * The photo's advice is about its hidden cards, so it goes with the last of them.
 * @param {Grouping} grouping
 * @param {Group} group
 * @param {number} count
 */
function resolveHidden(grouping, group, count) {
  if (group.hidden.splice(0, count).length && !grouping.groups.some(isMissingCard)) grouping.advice = null;
}

/**
 * @param {Group[]} groups
 * @param {number[]} players
 * @returns {[number, string[]][]} Each player who has cards, with those cards.
 */
export function handsOf(groups, players) {
  return players.flatMap((player) => {
    const cards = groups.filter(({ owner }) => owner === player).flatMap((group) => group.cards);
    return cards.length ? [[player, toCards(cards)]] : [];
  });
}
