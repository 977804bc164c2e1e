// The controls of a refereed hand. Each names its action in `data-hand`.

import { startHandsPhoto } from "../cards/hands-photo.js";
import { onClick } from "../core/dom.js";
import { openHit, openOpeningTonk, openReveal, openSpread } from "./card-moves.js";
import { sendCounts, startCounts } from "./counts.js";
import { currentTurn, showPendingTaps, unsentHands } from "./pending.js";
import { askWhoWon, openPlayerSheet } from "./player-sheet.js";
import { sendMoves } from "./send.js";
import { handState, nameOf, photoUrl } from "./state.js";

/** Actions for the player whose turn it is. @type {Record<string, (player: number, data: DOMStringMap) => unknown>} */
const TURN_ACTIONS = {
  spread: openSpread,
  hit: (player, { spread }) => openHit(player, spread ? Number(spread) : undefined),
  drop: (player) => sendMoves([{ type: "drop", player }], `${nameOf(player)} drops`),
  endTurn: (player) => sendMoves([{ type: "discard", player }], `End ${nameOf(player)}'s turn`),
  skipRound: (player) =>
    sendMoves(
      ["discard", "pass_to"].map((type) => ({ type, player })),
      "Skip ahead one round",
    ),
  openingTonk: openOpeningTonk,
};
/** Actions for the player whose row was tapped. @type {Record<string, (player: number) => unknown>} */
const ROW_ACTIONS = { player: openPlayerSheet, reveal: openReveal };
/** Actions for the whole table. @type {Record<string, () => unknown>} */
const SHOWDOWN_ACTIONS = { sendCounts, winner: askWhoWon };

/** @param {HTMLElement} control */
function runAction(control) {
  const [name, row, turn] = [String(control.dataset.hand), control.closest("[data-player]"), currentTurn()];
  if (row) ROW_ACTIONS[name](Number(row.getAttribute("data-player")));
  else if (name in SHOWDOWN_ACTIONS) SHOWDOWN_ACTIONS[name]();
  else if (turn !== null) TURN_ACTIONS[name](turn, control.dataset);
}

/** @returns {import("../cards/hands-photo.js").Options} */
function showdownPhotoOptions() {
  const { hand, order, seats, stoppedAt } = handState();
  const waiting = order.filter((player) => !seats[player].isShown && !unsentHands().includes(player));
  return {
    players: waiting.map((player) => ({ player, name: nameOf(player) })),
    url: photoUrl("table"),
    basis: [hand, stoppedAt],
    onConfirm(sheet) {
      const moves = sheet.hands.map(([player, cards]) => ({ type: "reveal", player, cards }));
      sendMoves(moves, "The hands in the photo", { source: sheet });
    },
  };
}

/** The table page calls this once, the first time that a hand is in play. */
export function startHand() {
  onClick("button[data-hand]", runAction);
  startHandsPhoto(showdownPhotoOptions);
  showPendingTaps();
  startCounts();
}
