// Cards that a photo counted but could not read. Each is asked for, and nothing counts until it is answered.

import { el } from "../dom.js";

/** @typedef {[number, number]} Place A point of the photo, as fractions. */
/** @typedef {{ cards: string[], box?: number[], owner: number | null, unread?: Place[] }} Group */

/** How far outside a group's box its hidden card may lie, as a fraction of the photo. */
const MARGIN = 0.03;

/**
 * @param {Place[]} places
 * @param {() => void} dismiss
 */
export function unreadPanel(places, dismiss) {
  const asked = places.length > 1 ? `Which ${places.length} cards are` : "Which card is";
  return el(
    "div.panel.unread",
    { "data-role": "mend" },
    el("p", {}, `${asked} hidden? Tap below.`),
    el("button", { onclick: dismiss }, "No card is hidden"),
  );
}

/**
 * Gives each place to the group that it lies in, or to a group of its own.
 * @param {Group[]} groups
 * @param {Place[]} places
 * @returns {Group[]}
 */
export function withUnread(groups, places) {
  /** @type {Group[]} */
  const all = groups.map((group) => ({ ...group, unread: [] }));
  for (const place of places) {
    const [nearest] = [...all].sort((a, b) => apart(place, a) - apart(place, b));
    const [x, y] = place;
    if (nearest && apart(place, nearest) < MARGIN) nearest.unread?.push(place);
    else
      all.push({
        cards: [],
        box: [x - MARGIN, y - MARGIN, x + MARGIN, y + MARGIN],
        owner: null,
        unread: [place],
      });
  }
  return all;
}

/**
 * @param {Place} place
 * @param {Group} group
 */
function apart([x, y], { box }) {
  if (!box) return Number.POSITIVE_INFINITY;
  const [left, top, right, bottom] = box;
  return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
}
