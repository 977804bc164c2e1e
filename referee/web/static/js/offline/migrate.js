// Moves what release 1.1 left unsent into the queue. tests/promises/queue-1.1 has a sample of what it stored.

import { enqueue } from "../core/queue.js";
import { phoneStorage } from "../core/storage.js";

const HANDS_KEY = "queued hands";
const TAP_PREFIX = "unsent ";

/**
 * One match's hands. A run is a list of these: a match, and then each rematch that followed it.
 * @typedef {object} OldMatch
 * @property {string} id
 * @property {string} household
 * @property {string | null} url Null for a rematch.
 * @property {number} seen
 * @property {{ match: string, version: number }} [basis]
 * @property {number} [at]
 * @property {{ ending: string, label: string }[]} endings
 * @property {(import("./sync.js").Hand & { id: string, at?: number })[]} hands
 * @property {string[]} withdrawn
 */

/** @param {string | null} url */
const matchIn = (url) => url?.match(/\/matches\/([^/?]+)/)?.[1] ?? "";

export function migrate() {
  const tapKeys = phoneStorage.keys(TAP_PREFIX);
  const [taps, runs] = [tapKeys.map(phoneStorage.get), phoneStorage.get(HANDS_KEY) ?? []];
  // Removing them first makes room, and keeps a second tab from moving them too.
  for (const key of [...tapKeys, HANDS_KEY, "last table"]) phoneStorage.remove(key);
  for (const tap of taps) if (tap) migrateTap(tap); // 1.1 also sent a match's tap before its hands.
  for (const run of runs) migrateRun(run);
}

/**
 * The body stays as it was, so that the server recognizes a tap that had arrived.
 * @param {{ url: string, label: string, json: { request_id: string, version?: number } }} tap
 */
function migrateTap({ url, label, json: { request_id: id, version, ...json } }) {
  enqueue({ id, url, label, json, version, match: matchIn(url), household: "", isDelayed: true });
}

/** @param {OldMatch[]} run */
function migrateRun(run) {
  const { household, url } = run[0];
  const common = { url: `${url}/queued`, match: matchIn(url), household, isDelayed: true };
  for (const [index, { id, seen, basis, at, endings, hands, withdrawn }] of run.entries()) {
    const rematchId = index > 0 ? id : undefined;
    if (rematchId) {
      const sync = {
        seen,
        basis,
        playedAt: at,
        isRematch: true,
        rematchId: index > 1 ? run[index - 1].id : undefined,
      };
      enqueue({ ...common, id, label: "Play again", sync });
    }
    for (const handId of withdrawn)
      enqueue({ ...common, label: "Undo", sync: { seen, rematchId, withdrawn: handId } });
    for (const { id: handId, at: playedAt, ...hand } of hands) {
      const how = endings.find(({ ending }) => ending === hand.ending)?.label.toLowerCase();
      const label = `${hand.winner.name} ${hand.dropper ? `caught ${hand.dropper.name}` : how}`;
      enqueue({ ...common, id: handId, label, sync: { seen, basis, playedAt, rematchId, hand } });
    }
  }
}
