// The moves that take cards. These sheets only gather what was played, and the server rules on it.

import { closeOnceSeen } from "../camera/seen-plays.js";
import { cardFan, cardLabel, isJoker } from "../cards/deck.js";
import { openCardPad } from "../cards/pad.js";
import { el, fill } from "../core/dom.js";
import { openSheet } from "../core/sheets.js";
import { currentTurn } from "./pending.js";
import { playerActions } from "./player-actions.js";
import { cardsOrTotal, sendMoves } from "./send.js";
import { handState, nameOf, photoUrl } from "./state.js";

/** @typedef {import("../cards/selection.js").Selection} Selection */

/**
 * Opens the pad for cards that this player is expected to play or show.
 * @param {number} player
 * @param {import("../cards/pad.js").PadOptions} options
 */
function openPadFor(player, options) {
  const { hand, locations, seats } = handState();
  for (const card of seats[player].reachable) delete locations[card];
  const photoRoute = { url: photoUrl("cards"), fields: { player } };
  return openCardPad({ locations, photoRoute, ...options, basis: [hand, options.basis] });
}

const cardsInSpreads = () => handState().spreads.flatMap(({ cards }) => cards);

/**
 * @param {number} first
 * @param {string} verb
 * @param {(player: number, cards: string[]) => object[] | Promise<object[] | null>} movesFor Null cancels.
 */
function anyPlayerActions(first, verb, movesFor) {
  const look = () => ({ turn: currentTurn(), version: handState().version });
  let seen = look();
  return playerActions(first, verb, (player) => async ({ cards }, pad) => {
    const moves = await movesFor(player, cards);
    if (!moves) return;
    // If another phone has moved the turn meanwhile, the first try is stale, so that no round passes unseen.
    const now = look();
    const { version } = seen.turn === now.turn ? now : seen;
    seen = now;
    sendMoves(moves, `${nameOf(player)} ${verb} ${cards.map(cardLabel).join(" ")}`, { source: pad, version });
  });
}

/**
 * @param {string} label
 * @param {(selection: Selection) => object} moveFor
 * @returns {import("../cards/pad.js").PadAction}
 */
const action = (label, moveFor) => ({
  label,
  run: (selection, pad) => sendMoves([moveFor(selection)], label, { source: pad }),
});

/** @param {number} expectedPlayer */
export function openSpread(expectedPlayer) {
  const pad = openPadFor(expectedPlayer, {
    title: "Spread",
    draftName: "spread",
    ignored: cardsInSpreads(),
    actions: anyPlayerActions(expectedPlayer, "spreads", (player, cards) => [
      { type: "spread", player, cards },
    ]),
  });
  closeOnceSeen(pad, "spread");
}

/**
 * @param {number} expectedPlayer
 * @param {number} [tapped] The spread to hit. By default, whichever one each card fits.
 */
export function openHit(expectedPlayer, tapped) {
  const { spreads } = handState();
  const targets = tapped === undefined ? spreads : [spreads[tapped]];
  const [{ owner, kind }] = targets;
  const accepted = [...new Set(targets.flatMap(({ accepts }) => accepts))];
  // While no joker is on the table, one player can hit with both.
  const otherJoker = cardsInSpreads().some(isJoker) ? [] : accepted.filter(isJoker);
  const hits = async (/** @type {number} */ player, /** @type {string[]} */ cards) => {
    const plays =
      tapped === undefined ? await findSpreads(cards) : cards.map((card) => ({ card, spread: tapped }));
    return plays?.map((play) => ({ type: "hit", player, ...play })) ?? null;
  };
  const pad = openPadFor(expectedPlayer, {
    title: targets.length > 1 ? "Hit" : `Hit ${nameOf(owner)}'s ${kind}`,
    draftName: `hit ${tapped ?? "any"}`,
    basis: [owner, kind],
    hint: "Tap the card that hits.",
    offered: [...accepted, ...otherJoker],
    ignored: cardsInSpreads(),
    actions: anyPlayerActions(expectedPlayer, "hits", hits),
  });
  closeOnceSeen(pad, "hit");
}

/**
 * Pairs each card with the spread that it hits, and asks only when there is a choice.
 * @param {string[]} cards
 */
async function findSpreads(cards) {
  const { spreads } = handState();
  const all = [...spreads.keys()];
  const fitting = (/** @type {string} */ card) =>
    all.filter((index) => spreads[index].accepts.includes(card));
  /** @type {{ card: string, spread: number }[]} */
  const plays = [];
  // A card that fits nothing yet may follow another onto the same run, so it goes last.
  for (const card of [...cards].sort((a, b) => fitting(b).length - fitting(a).length)) {
    const alreadyHit = [...new Set(plays.map(({ spread }) => spread))];
    const choices = [fitting(card), alreadyHit].find((each) => each.length) ?? all;
    const spread = choices.length > 1 ? await askWhichSpread(card, choices) : choices[0];
    if (spread === null) return null;
    plays.push({ card, spread });
  }
  return plays;
}

/**
 * @param {string} card
 * @param {number[]} choices
 * @returns {Promise<number | null>}
 */
function askWhichSpread(card, choices) {
  return new Promise((resolve) => {
    const { body, close } = openSheet(`Where does ${cardLabel(card)} go?`, { onClose: () => resolve(null) });
    const row = (/** @type {number} */ index) => {
      const { owner, kind, cards } = handState().spreads[index];
      const onclick = () => {
        resolve(index);
        close();
      };
      const text = el("span", { class: "grow" }, `${nameOf(owner)}'s ${kind}`);
      return el("button", { class: "row", onclick }, text, cardFan(cards));
    };
    fill(body, el("div", { class: "panel rows" }, choices.map(row)));
  });
}

/** @param {number} player */
export function openDraw(player) {
  const drawFrom = (/** @type {string} */ source, /** @type {string} */ label) =>
    action(label, ({ cards: [card] }) => ({ type: "draw", player, source, card }));
  openPadFor(player, {
    title: `${nameOf(player)}'s draw`,
    draftName: `draw ${player}`,
    hint: "Tap the card, if everyone saw it.",
    minCards: 0,
    maxCards: 1,
    actions: [drawFrom("stock", "From the deck"), drawFrom("discard", "From the discard pile")],
  });
}

/** @param {number} player */
export function openDiscard(player) {
  openPadFor(player, {
    title: `${nameOf(player)}'s discard`,
    draftName: `discard ${player}`,
    maxCards: 1,
    actions: [action("Discard", ({ cards: [card] }) => ({ type: "discard", player, card }))],
  });
}

/** @param {number} player */
export function openReveal(player) {
  const { seats, stoppedAt } = handState();
  const title = `${nameOf(player)}'s hand`;
  openPadFor(player, {
    title,
    draftName: `reveal ${player}`,
    basis: stoppedAt,
    start: { cards: seats[player].known },
    expected: seats[player].count,
    acceptsTotal: true,
    actions: [
      action(`Show ${title}`, (selection) => ({ type: "reveal", player, ...cardsOrTotal(selection) })),
    ],
  });
}

/** @param {number} expectedPlayer */
export function openOpeningTonk(expectedPlayer) {
  const { hand, handSize } = handState();
  openCardPad({
    title: "Tonk on the deal",
    draftName: "opening tonk",
    basis: hand,
    hint: el(
      "a",
      { class: "link", href: `/matches/${document.body.dataset.match}/claims` },
      "More than one player?",
    ),
    expected: handSize,
    actions: anyPlayerActions(expectedPlayer, "tonks", (player, cards) => [
      { type: "opening_tonk", claims: [{ player, cards }] },
    ]),
  });
}
