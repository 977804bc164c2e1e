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
  const { players, seats } = handState();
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
  fill(body, seat.whyWait && el("p", {}, seat.whyWait), el("div", { class: "player-moves" }, moves));
  fill(
    footer,
    choice("Won the hand", () => askHowTheyWon(player), "primary"),
  );
}

export function askWhoWon() {
  const { players, order } = handState();
  const { body, close } = openSheet("Who won?");
  const choice = (/** @type {number} */ player) => {
    const choose = () => {
      close();
      askHowTheyWon(player);
    };
    return button([avatar(players[player]), el("bdi", {}, players[player].name)], choose, "player");
  };
  fill(body, el("div", { class: "answers" }, order.map(choice)));
}

/**
 * Offers the endings that fit the hand first, and the rest one tap away.
 * @param {number} winner
 */
function askHowTheyWon(winner) {
  const { seats, endings } = handState();
  const likely = endings.filter(({ ending }) => seats[winner].endings?.includes(ending) ?? true);
  const unlikely = endings.filter((each) => !likely.includes(each));
  const { footer, close } = offerEndings(winner, likely.length ? likely : unlikely);
  const onclick = () => {
    close();
    offerEndings(winner, unlikely);
  };
  if (likely.length && unlikely.length)
    fill(footer, el("button", { class: "link", onclick }, "Some other way"));
}

/**
 * @param {number} winner
 * @param {import("../table/result-sheet.js").Ending[]} endings
 */
function offerEndings(winner, endings) {
  const { players, order, dropper } = handState();
  if (dropper === null || dropper === winner)
    return askResult({ players, order, endings }, winner, scoreHand);
  // Who dropped is already known.
  const withoutQuestion = endings.map((ending) => ({ ...ending, hasDropper: false }));
  return askResult({ players, order, endings: withoutQuestion }, winner, (result, label) =>
    scoreHand(result.ending === "caught" ? { ...result, dropper } : result, label),
  );
}
