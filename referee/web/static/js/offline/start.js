// Joins the parts of playing with no signal: what the table last was, the tally, and sending it.

import { el, fill, go, listen, toast } from "../dom.js";
import { recall, state } from "../kept.js";
import { ask } from "../net.js";
import { handIn } from "./handing-in.js";
import { lastTable, newId, noteTable, queued, runOf } from "./queue.js";
import { addHand, drawTally, rematch } from "./tally.js";

const RETRY_MS = 1500;

/** @typedef {import("./queue.js").Sheet} Sheet */

const isShell = document.getElementById("shell") !== null;
const tableUrl = document.querySelector("[data-tallies]")?.getAttribute("data-match");

/** The runs that wait for the table to choose, by their first sheet. @type {Map<string, () => void>} */
const conflicts = new Map();
let isSending = false;
/** The match to be at once the queue has gone. */
let destination = tableUrl ?? (isShell ? (lastTable()?.url ?? "/") : null);

/** @returns {Sheet | undefined} */
function thisTable() {
  const now = tableUrl ? state() : null;
  if (!tableUrl || !now) return undefined;
  return {
    ...{ id: newId(), household: document.body.dataset.household ?? "", url: tableUrl },
    ...{
      seen: now.version,
      basis: { match: String(tableUrl.split("/").at(-1)), version: now.version },
      hand: now.hand,
      isOver: now.phase === "over",
      endings: now.endings,
      target: now.target,
      balances: now.balances ?? undefined,
    },
    seats: now.order.map((seat) => ({ id: now.ids[seat], name: now.names[seat], points: now.points[seat] })),
    hands: [],
    withdrawn: [],
  };
}

/** The run that this page shows, which may have nothing in it yet. */
function shownRun() {
  const last = lastTable();
  return runOf(destination) ?? (isShell && last ? [last] : undefined);
}

const sheetToAddTo = () => runOf(tableUrl)?.at(-1) ?? thisTable();

/**
 * Takes over a tap that got no answer, if it is a hand's result.
 * @param {{ moves?: { type: string, ending: string, winners: number[], dropper?: number, also_lower?: number[] }[], request_id: string, answered?: string[] }} tap
 */
export function queueResult({ moves: [move, ...more] = [], request_id: id, answered }) {
  const [sheet, now] = [sheetToAddTo(), state()];
  if (!sheet || !now || more.length || move?.type !== "result" || move.winners.length !== 1) return false;
  const player = (/** @type {number} */ index) => ({ id: now.ids[index], name: now.names[index] });
  const dropper = move.dropper === undefined ? undefined : player(move.dropper);
  addHand(
    sheet,
    {
      id,
      ending: move.ending,
      winner: player(move.winners[0]),
      dropper,
      also_lower: move.also_lower?.map(player),
    },
    answered,
  );
  return true;
}

export function queueRematch() {
  const sheet = sheetToAddTo();
  if (sheet) rematch(sheet);
}

function draw() {
  const [table, run] = [document.getElementById("no-signal"), shownRun()];
  if (!table) return;
  table.hidden = !run;
  if (!run) return void fill(table);
  const unsent = run.flatMap(({ hands }) => hands).length;
  const choose = conflicts.get(run[0].id);
  const words = unsent
    ? `Not sent yet: ${unsent} ${unsent === 1 ? "hand" : "hands"}, safe on this phone.`
    : "No signal. Keep the tally here.";
  const tap = recall(`unsent ${run[0].url}`);
  const warning = tap && ` “${tap.label}” is waiting too, and these scores do not include it.`;
  drawTally(
    table,
    run,
    el(
      "div.connection",
      { role: "status" },
      words,
      warning,
      choose && el("button", { onclick: choose }, "Choose"),
    ),
    !tap || run.length > 1,
  );
}

/**
 * @param {Sheet[]} run
 * @param {import("./handing-in.js").Decision} [decision]
 */
async function send(run, decision) {
  const isShown = run.some(({ url }) => url === destination);
  const { conflict, isAway, now } = await handIn(run, decision);
  if (isShown && now) {
    destination = now.url;
    noteTable(now);
  }
  const left = queued().find(([first]) => first.id === run[0].id);
  if (conflict && left) {
    const choose = async () => {
      const { showConflict } = await import("./conflict.js"); // Rarely needed, and only with a signal.
      const waiting = queued().find(([first]) => first.id === left[0].id);
      if (waiting) showConflict(waiting, conflict, (chosen) => sendAll(waiting[0].id, chosen));
    };
    conflicts.set(left[0].id, choose);
    choose();
  }
  if (!isAway) draw();
  return !isAway && !conflict;
}

/**
 * @param {string} [decidedId]
 * @param {import("./handing-in.js").Decision} [decision]
 */
async function sendAll(decidedId = "", decision = undefined) {
  conflicts.delete(decidedId);
  // A sheet that is adding to the queue must not find it gone from under it.
  const mayGoOn = () => !document.querySelector("dialog[open] [data-holds-queue]");
  if (isSending || !mayGoOn()) return;
  isSending = true;
  let hasSent = false;
  for (const [{ id }] of queued().filter(([first]) => !conflicts.has(first.id))) {
    const run = queued().find(([first]) => first.id === id);
    if (run && (await send(run, id === decidedId ? decision : undefined))) hasSent = true;
  }
  const isInReach = hasSent || (isShell && (await ask("/health").catch(() => null))?.ok);
  isSending = false;
  if (hasSent && queued().length) return sendAll();
  if (hasSent) toast("The tally has been sent.");
  const isElsewhere = destination && (isShell || destination !== tableUrl);
  if (isInReach && isElsewhere && !runOf(destination) && mayGoOn()) go(String(destination));
}

export function startOffline() {
  navigator.serviceWorker?.register("/service-worker.js").catch(() => {}); // Refused under a home-made certificate.
  const note = () => {
    const sheet = thisTable();
    if (sheet) noteTable(sheet);
  };
  const now = document.querySelector("[data-tallies]");
  if (now) new MutationObserver(note).observe(now, { childList: true });
  note();
  listen("queue", draw);
  draw();
  setInterval(() => (isShell || queued().length) && sendAll(), RETRY_MS);
}
