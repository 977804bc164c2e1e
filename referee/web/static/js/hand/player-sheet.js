// The sheet for one player: why they have to wait, their rarer moves, and winning the hand.

import { avatar, button, el, fill } from "../core/dom.js";
import { openSheet } from "../core/sheets.js";
import { scoreHand } from "../offline/scoring.js";
import { askResult } from "../table/result-sheet.js";
import { openDiscard, openDraw, openReveal, openSpread } from "./card-moves.js";
import { currentTurn } from "./pending.js";
import { sendMoves } from "./send.js";
import { handState } from "./state.js";

/** @param {number} player */
export function openPlayerSheet(player) {
  const { players, seats, endings } = handState();
  const [{ name }, seat] = [players[player], seats[player]];
  const { header, body, footer, close } = openSheet(name);
  header.prepend(avatar(players[player]));

  /**
   * @param {string} label
   * @param {() => unknown} action
   * @param {string} [variant]
   */
  function choice(label, action, variant) {
    const choose = () => {
      close();
      action();
    };
    return button(label, choose, variant);
  }
  const move = (/** @type {string} */ type, /** @type {string} */ label) =>
    seat.moves.includes(type) && choice(label, () => sendMoves([{ type, player }], `${name}: ${label}`));
  const canPlay = seat.moves.includes("discard");
  const moves = [
    canPlay && choice("Spread", () => openSpread(player)),
    move("drop", "Drop"),
    seat.moves.includes("draw") && choice("Draw", () => openDraw(player)),
    canPlay && choice("Discard a card", () => openDiscard(player)),
    player !== currentTurn() && move("pass_to", "Their turn now"),
    move("stock_out", "Deck ran out"),
    seat.moves.includes("reveal") && choice("Show their hand", () => openReveal(player)),
  ];
  const likely = endings.filter(({ ending }) => seat.endings?.includes(ending) ?? true);
  const unlikely = endings.filter((each) => !likely.includes(each));
  fill(body, seat.whyWait && el("p", {}, seat.whyWait), el("div", { class: "player-moves" }, moves));
  fill(
    footer,
    unlikely.length > 0 && choice("Won another way", () => askHowTheyWon(player, unlikely)),
    likely.length > 0 && choice("Won the hand", () => askHowTheyWon(player, likely), "primary"),
  );
}

/**
 * @param {number} winner
 * @param {import("../table/result-sheet.js").Ending[]} endings
 */
function askHowTheyWon(winner, endings) {
  const { players, order, dropper } = handState();
  if (dropper === null || dropper === winner)
    return askResult({ players, order, endings }, winner, scoreHand);
  // Who dropped is already known.
  const withoutQuestion = endings.map((ending) => ({ ...ending, hasDropper: false }));
  askResult({ players, order, endings: withoutQuestion }, winner, (result, label) =>
    scoreHand(result.ending === "caught" ? { ...result, dropper } : result, label),
  );
}
