// Accounts for the taps that are still in the queue, so that the turn moves at once and the next tap follows them.

import { byId, listen } from "../core/dom.js";
import { entries } from "../core/queue.js";
import { clockwiseFrom, handState, isHandInPlay, nameOf } from "./state.js";

/** @typedef {{ type: string, player: number }} Move */

/** Returns this match's queued taps that the screen does not show yet. */
function pendingEntries() {
  const queued = entries().filter(
    ({ match, version }) => match === document.body.dataset.match && version != null,
  );
  if (!queued.length || queued.some(({ refusal }) => refusal)) return [];
  // A poll can show a tap before its own reply arrives.
  return queued.slice(Math.max(0, handState().version - Number(queued[0].version)));
}

/**
 * @param {number | null} turn
 * @param {Move} move
 * @returns {number | null}
 */
function turnAfter(turn, { type, player }) {
  if (type === "reveal") return turn;
  if (["draw", "spread", "hit", "pass_to"].includes(type)) return player;
  if (type !== "discard") return null;
  const [, next] = clockwiseFrom(player);
  return next === handState().dropper ? null : next;
}

/** Returns whose turn it is after the queued taps, or null if play stops or only the server can tell. */
export function currentTurn() {
  const turns = [handState().turn];
  for (const { url, json } of pendingEntries()) {
    const turn = turns.at(-1) ?? null;
    if (url.endsWith("/undo")) turns.pop();
    else if (json?.when === "last_turn") turns.push(turn);
    else turns.push(json?.moves && json.replace == null ? json.moves.reduce(turnAfter, turn) : null);
  }
  return turns.at(-1) ?? null;
}

/** Returns the players whose hands have been entered on this phone but not sent. */
export function unsentHands() {
  /** @type {Move[]} */
  const moves = pendingEntries().flatMap(({ json }) => json?.moves ?? []);
  return moves.filter(({ type }) => type === "reveal").map(({ player }) => player);
}

function draw() {
  const board = document.getElementById("hand");
  if (!board || !isHandInPlay()) return;
  const [state, pending, turn, unsent] = [handState(), pendingEntries(), currentTurn(), unsentHands()];
  const lastMove = byId("last-move");
  const isBehind = pending.some(({ isDelayed }) => isDelayed);
  lastMove.textContent = isBehind ? `Not sent yet: ${pending.at(-1)?.label}` : String(lastMove.dataset.text);
  board.toggleAttribute("data-is-behind", isBehind);

  const [turnName, shownTurn] = [document.getElementById("turn-name"), turn ?? state.turn];
  if (turnName && shownTurn !== null) turnName.textContent = nameOf(shownTurn);
  for (const row of board.querySelectorAll("[data-player]")) {
    const player = Number(row.getAttribute("data-player"));
    if (turnName) row.setAttribute("aria-current", String(player === shownTurn));
    row.querySelector("[data-hand=reveal]")?.toggleAttribute("data-is-unsent", unsent.includes(player));
  }
  const applies = {
    spread: true,
    hit: state.spreads.length > 0,
    drop: state.dropper === null,
    "end-turn": true,
  };
  for (const [id, isOffered] of Object.entries(applies))
    document.getElementById(id)?.toggleAttribute("disabled", !isOffered || turn === null);
  for (const control of board.querySelectorAll(
    "button.spread, [data-hand=skipRound], [data-hand=openingTonk]",
  ))
    control.toggleAttribute("disabled", turn === null);
}

export function showPendingTaps() {
  listen("queue", draw);
  listen("screen", draw);
  draw();
}
