// The card pad's last tap, which says who made the move.

import { avatar, el, icon } from "../core/dom.js";
import { clockwiseFrom, handState } from "./state.js";

/** With more, the first button shares its row and has no room for the verb. */
const MAX_PLAYERS_WITH_VERB = 4;

/**
 * Returns an action for each player: first the one expected, then the others clockwise.
 * @param {number} first
 * @param {string} verb Such as "spreads".
 * @param {(player: number) => import("../cards/pad.js").PadAction["run"]} runFor
 * @returns {import("../cards/pad.js").PadAction[]}
 */
export function playerActions(first, verb, runFor) {
  const { players, order } = handState();
  return clockwiseFrom(first).map((player) => {
    const { name } = players[player];
    const hasVerb = player === first && order.length <= MAX_PLAYERS_WITH_VERB;
    const content = [
      avatar(players[player]),
      el("bdi", { class: "truncate" }, name),
      hasVerb && el("span", { class: "verb" }, verb),
      hasVerb && icon("chevron-right"),
    ];
    return { label: `${name} ${verb}`, content, prompt: `To finish, tap who ${verb}`, run: runFor(player) };
  });
}
