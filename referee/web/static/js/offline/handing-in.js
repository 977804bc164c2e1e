// Sends the queue, one match at a time. A hand leaves it only when it has counted, or the table says so.

import { toast } from "../dom.js";
import { recall } from "../kept.js";
import { ask } from "../net.js";
import { change, queued, seatsAfter } from "./queue.js";

const MOST_AT_ONCE = 50;
const TRY_AGAIN = ["busy", "too_many", "storage_failed", "internal"];

/** @typedef {import("./queue.js").Sheet} Sheet */
/** @typedef {{ theirs: "keep" | "undo", decided_at?: number }} Decision */
/**
 * What the table has to decide. See `SyncResponse` in referee/matches/offline_sync.py.
 * @typedef {{ theirs?: string[], problem?: string | null, is_over?: boolean, version?: number }} Conflict
 */

const ageOf = (/** @type {{ at?: number }} */ { at }) => at && (Date.now() - at) / 1000;

/** @param {Sheet} sheet */
function rematchForm(sheet) {
  const form = new URLSearchParams({ queued_as: sheet.id });
  if (sheet.at) form.set("seconds_ago", String(ageOf(sheet)));
  if (sheet.basis) form.set("basis_match", sheet.basis.match);
  if (sheet.basis) form.set("basis_version", String(sheet.basis.version));
  return form;
}

/**
 * Takes a run one request further.
 * @param {Sheet[]} run
 * @param {Decision} [decision]
 * @returns {Promise<{ conflict?: Conflict, isAway?: boolean, now?: Sheet }>} `now` is the match as the server has it.
 */
export async function handIn([sheet, next], decision) {
  // A single tap that was made before the first of these hands goes before them.
  if (recall(`unsent ${sheet.url}`) && document.querySelector(`[data-match="${sheet.url}"]`))
    return { isAway: true };
  const isDone = !sheet.hands.length && !sheet.withdrawn.length;
  const json = {
    seen: sheet.seen,
    basis: sheet.basis,
    hands: sheet.hands.slice(0, MOST_AT_ONCE).map((hand) => ({ ...hand, seconds_ago: ageOf(hand) })),
    withdrawn: sheet.withdrawn,
    ...decision,
  };
  const { household } = sheet;
  const request = isDone
    ? ask(`${sheet.url}/rematch`, { form: rematchForm(next), household })
    : ask(`${sheet.url}/queued`, { json, household, seconds: 15 });
  const answer = await request.catch(() => null);
  if (!answer || TRY_AGAIN.includes(answer.error?.code ?? "")) return { isAway: true };
  if (answer.error) return { conflict: { problem: answer.error.message } };
  const outcome = JSON.parse(answer.text);
  if (
    !queued()
      .flat()
      .some(({ id }) => id === sheet.id)
  )
    return {}; // Another tab has sent it.
  if (isDone) {
    change(sheet, (run) => {
      if (run[1]?.id !== next.id) return; // The rematch was undone meanwhile.
      run[1].url = outcome.next;
      run.shift();
    });
    return { now: { ...next, url: outcome.next, hands: [], withdrawn: [] } };
  }
  let now = sheet;
  change(sheet, (_, stored) => {
    const counted = stored.hands.filter(({ id }) => outcome.entered.includes(id));
    Object.assign(stored, {
      seen: outcome.seen,
      hand: stored.hand + counted.length,
      seats: seatsAfter(stored, counted),
      balances: counted.length ? stored.balances && "" : stored.balances,
      hands: stored.hands.filter((hand) => !counted.includes(hand)),
      withdrawn: stored.withdrawn.filter((id) => !sheet.withdrawn.includes(id)),
    });
    now = { ...stored, hands: [], withdrawn: [] };
  });
  if (outcome.notice) toast(outcome.notice);
  return outcome.theirs.length || outcome.problem ? { conflict: outcome, now } : { now };
}
