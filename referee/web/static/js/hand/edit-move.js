// Changes the cards or the player of an earlier move.

import { openCardPad } from "../cards/pad.js";
import { button, fill, pageData } from "../core/dom.js";
import { openSheet } from "../core/sheets.js";
import { playerActions } from "./player-actions.js";
import { cardsOrTotal, sendMoves } from "./send.js";
import { clockwiseFrom, nameOf } from "./state.js";

/** @typedef {{ type: string, player: number, card?: string, cards?: string[], total?: number }} Move */

/** @type {Record<string, string>} */
const VERBS = { draw: "drew", spread: "spread", hit: "hit", discard: "discarded", reveal: "showed" };

/**
 * @param {number} index The move's place in the hand.
 * @param {Move} move
 */
export function editMove(index, move) {
  const { card, cards = card ? [card] : [], total, ...rest } = move;
  /**
   * @param {object} changes
   * @param {import("./send.js").Source} source
   */
  const send = (changes, source) =>
    sendMoves([{ ...rest, ...changes }], "Edit a move", {
      source,
      replace: index,
      next: pageData("state").tableUrl,
    });

  if (!VERBS[move.type]) {
    const { body, close } = openSheet("Who was it?");
    const [source, [, ...others]] = [{ finish: close }, clockwiseFrom(move.player)];
    fill(
      body,
      others.map((player) => button(nameOf(player), () => send({ player }, source))),
    );
    return;
  }
  const takesSeveral = move.type === "spread" || move.type === "reveal";
  openCardPad({
    title: "Edit the move",
    draftName: `edit ${index}`,
    basis: move,
    start: { cards, total: String(total ?? "") },
    minCards: takesSeveral || move.type === "hit" ? 1 : 0,
    maxCards: takesSeveral ? Number.POSITIVE_INFINITY : 1,
    acceptsTotal: move.type === "reveal",
    actions: playerActions(move.player, VERBS[move.type], (player) => (selection, pad) => {
      send({ player, ...(takesSeveral ? cardsOrTotal(selection) : { card: selection.cards[0] }) }, pad);
    }),
  });
}
