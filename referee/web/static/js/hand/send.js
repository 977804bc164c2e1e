// Queues a hand's moves.

import { listen } from "../core/dom.js";
import { entries } from "../core/queue.js";
import { sendTap } from "../core/writes.js";
import { handState } from "./state.js";

/** @typedef {{ drafts?: string[], finish: () => unknown }} Source The sheet that a tap was made on. */

/** The sheets that are waiting for a reply, with the ids of their entries. @type {Map<Source, string>} */
const waiting = new Map();

/**
 * A sheet stays open until the reply, so that a refusal leaves its cards to be fixed. With no reply it closes.
 * @param {object[]} moves
 * @param {string} label
 * @param {{ source?: Source, replace?: number, version?: number, next?: string }} options
 */
export function sendMoves(moves, label, { source, replace, ...write } = {}) {
  if (source && waiting.has(source)) return;
  const { id } = sendTap(
    { moves, replace, hand: handState().hand },
    { label, drafts: source?.drafts, ...write },
  );
  if (source) waiting.set(source, id);
  releaseSheets();
}

function releaseSheets() {
  for (const [source, id] of waiting) {
    const entry = entries().find((each) => each.id === id);
    if (!entry || entry.isDelayed) waiting.delete(source);
    if (entry?.isDelayed) source.finish();
  }
}
listen("queue", releaseSheets);

/**
 * Returns the fields of a move that shows a hand. A total that is not a number is sent as typed, to be refused.
 * @param {{ cards: string[], total: string }} selection
 */
export function cardsOrTotal({ cards, total }) {
  if (!total.trim()) return { cards };
  return { total: /^\s*\d{1,9}\s*$/.test(total) ? Number(total) : total };
}
