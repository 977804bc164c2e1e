// Sends delayed hands, undos and rematches through the sync routes, which compare them with what other phones
// did meanwhile. See referee/matches/offline_sync.py.

import { emit } from "../core/dom.js";
import { request } from "../core/http.js";
import { entries, entriesInRematch, isAnswer, remove, save } from "../core/queue.js";
import { showMessage, toast } from "../core/sheets.js";

const MAX_BATCH = 50;
const TIMEOUT_SECONDS = 15;

/** @typedef {{ id: string, name: string }} Player */
/** @typedef {{ ending: string, winner: Player, dropper?: Player, also_lower?: Player[] }} Hand */
/**
 * It has one of `hand`, `withdrawn`, `undone` and `isRematch`. Phones store this, so only add fields.
 * @typedef {object} Sync
 * @property {number} seen The players have seen every hand that was scored up to this version.
 * @property {Hand} [hand]
 * @property {number} [points] The wins that the hand is worth.
 * @property {string} [withdrawn] The id of a hand that was undone while it was in the queue.
 * @property {number} [undone] The version of a stored step that was undone.
 * @property {boolean} [isRematch]
 * @property {string} [rematchId] The unsent rematch that this was made in. Until then, `match` is the original.
 * @property {{ match: string, version: number }} [basis] The seats and rules, if not those of the entry's version.
 * @property {number} [playedAt] In milliseconds, by this phone's clock.
 * @property {{ theirs: "keep" | "undo", decided_at?: number }} [decision] How the user resolved a conflict.
 * @property {import("./scoring.js").Game} [game] The game as it was without the entries in the queue.
 * @property {Conflict} [conflict] What the user has to decide.
 */
/** @typedef {{ version: number, theirs: string[], same: string[], problem: string | null, is_over: boolean }} Conflict */
/** @typedef {import("../core/queue.js").Entry & { sync: Sync }} Entry */

/** @param {string} match */
const entriesOf = (match) => /** @type {Entry[]} */ (entries().filter((entry) => entry.match === match));

/** @param {Entry} entry */
const basisOf = ({ match, version, sync }) =>
  sync.basis ?? (version === undefined ? undefined : { match, version });

/** @param {Entry} entry */
const secondsAgo = ({ sync }) =>
  sync.playedAt === undefined ? undefined : (Date.now() - sync.playedAt) / 1000;

/**
 * Returns the entries at the front of a match's queue that one request can carry.
 * @param {string} match
 */
export function nextBatch(match) {
  const waiting = entriesOf(match).slice(0, MAX_BATCH);
  const firstHand = waiting.find((entry) => entry.sync?.hand);
  const hasOtherBasis = (/** @type {Entry} */ entry) =>
    entry.sync.hand && firstHand && JSON.stringify(basisOf(entry)) !== JSON.stringify(basisOf(firstHand));
  const end = waiting.findIndex((entry) => !entry.sync || entry.sync.isRematch || hasOtherBasis(entry));
  return end < 0 ? waiting : waiting.slice(0, end);
}

/**
 * @param {Entry} entry The first in its match's queue.
 * @returns {Promise<boolean>} Whether the server answered.
 */
export async function sync({ match }) {
  const [first] = entriesOf(match); // The queue may have changed while this module was loading.
  if (!first?.sync || first.refusal) return true;
  const batch = first.sync.isRematch ? [first] : nextBatch(match);
  const options = { household: first.household, timeoutSeconds: TIMEOUT_SECONDS };
  const reply = await (first.sync.isRematch
    ? request(`/matches/${match}/rematch`, { ...options, form: rematchForm(first) })
    : request(`/matches/${match}/queued`, { ...options, json: syncRequest(batch) }));
  if (!isAnswer(reply)) return false;
  // Read them again: one may have been undone meanwhile, or settled by another tab.
  const sent = entriesOf(match).filter(({ id }) => batch.some((entry) => entry.id === id));
  if (reply.refusal) refuse(sent[0], reply.refusal);
  else if (!reply.text.startsWith("{"))
    return false; // A Wi-Fi sign-in page has answered.
  else if (first.sync.isRematch) settleRematch(sent[0], JSON.parse(reply.text).game);
  else settleBatch(match, sent, JSON.parse(reply.text));
  if (sent.length && !entries().length) toast("Everything is sent.");
  return true;
}

/** @param {Entry[]} batch */
function syncRequest(batch) {
  const hands = batch.filter((entry) => entry.sync.hand);
  return {
    seen: batch[0].sync.seen,
    basis: hands.map(basisOf)[0],
    hands: hands.map((entry) => ({ ...entry.sync.hand, id: entry.id, seconds_ago: secondsAgo(entry) })),
    withdrawn: batch.flatMap(({ sync }) => sync.withdrawn ?? []),
    undone: batch.flatMap(({ sync }) => sync.undone ?? []),
    ...hands[0]?.sync.decision,
  };
}

/** @param {Entry} entry */
function rematchForm(entry) {
  const basis = basisOf(entry);
  const fields = {
    queued_as: entry.id,
    seconds_ago: secondsAgo(entry),
    basis_match: basis?.match,
    basis_version: basis?.version,
  };
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
}

/**
 * @param {string} match
 * @param {Entry[]} sent
 * @param {Conflict & { seen: number, entered: string[], notice: string | null, game: import("./scoring.js").Game }} outcome
 */
function settleBatch(match, sent, { seen, entered, notice, game, ...conflict }) {
  const unentered = sent.filter(({ id, sync }) => sync.hand && !entered.includes(id));
  const settled = sent.filter((entry) => !unentered.includes(entry));
  for (const entry of entriesOf(match)) {
    if (!entry.sync || settled.some(({ id }) => id === entry.id)) continue;
    // After a conflict that settled nothing, the phone goes on showing the score as it knows it.
    const base = entry.sync.game && (settled.length ? game : entry.sync.game);
    save({ ...entry, sync: { ...entry.sync, game: base, seen: Math.max(seen, entry.sync.seen) } });
  }
  emit("synced", { from: match, game });
  for (const entry of settled) remove(entry);
  if (notice) showMessage("Too late to undo", notice);
  const first = entriesOf(match).find(({ id }) => id === unentered[0]?.id);
  if (first)
    refuse(
      { ...first, sync: { ...first.sync, conflict } },
      { code: "conflict", message: conflict.problem ?? "" },
    );
}

/**
 * Moves the rematch's entries to the match that the server has started for it.
 * @param {Entry | undefined} rematch
 * @param {import("./scoring.js").Game} game
 */
function settleRematch(rematch, game) {
  if (!rematch) return;
  for (const entry of /** @type {Entry[]} */ (entriesInRematch(rematch.id))) {
    const rematchId = entry.sync.rematchId === rematch.id ? undefined : entry.sync.rematchId;
    const moved = { ...entry.sync, basis: basisOf(entry), game: entry.sync.game && game, rematchId, seen: 0 };
    save({ ...entry, match: game.match, version: undefined, sync: moved });
  }
  emit("synced", { from: rematch.match, game });
  remove(rematch);
}

/**
 * @param {Entry | undefined} entry
 * @param {import("../core/http.js").Refusal} refusal
 */
function refuse(entry, refusal) {
  if (!entry) return;
  const refused = { ...entry, isDelayed: true, refusal };
  save(refused);
  emit("refused", { entry: refused, refusal });
}
