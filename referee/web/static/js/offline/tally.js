// The table with no signal. It adds up wins, and leaves every ruling to the server.

import { el, fill } from "../dom.js";
import { closeSheets, sheet as openSheet } from "../sheets.js";
import { change, endingOf, inWords, newId, rematchOf, seatsAfter } from "./queue.js";

/** @typedef {import("./queue.js").Sheet} Sheet */
/** @typedef {import("./queue.js").Hand} Hand */
/** @typedef {import("./queue.js").Player} Player */

const playerOf = (/** @type {Player} */ { id, name }) => ({ id, name });

/**
 * @param {HTMLElement} table
 * @param {Sheet[]} run
 * @param {HTMLElement} status
 * @param {boolean} isComplete False while an unsent tap, such as an undo, could change these scores.
 */
export function drawTally(table, run, status, isComplete) {
  const sheet = run[run.length - 1];
  const seats = seatsAfter(sheet);
  const there = seats.filter(({ points }) => points >= (sheet.target ?? Infinity)).map(({ name }) => name);
  const row = (/** @type {Player & { points: number }} */ seat) =>
    el(
      "li",
      {},
      el(
        "button.who",
        { disabled: sheet.isOver, onclick: () => askHow(sheet, playerOf(seat)) },
        el("span.name", {}, seat.name),
      ),
      el("span.tally", {}, el("b", {}, String(seat.points))),
    );
  const last = sheet.hands.at(-1);
  const undone = last ? inWords(sheet, last) : !sheet.url && "The rematch";
  const caption = sheet.isOver
    ? "The match is over"
    : there.length && isComplete
      ? `${there.join(" and ")} reached ${sheet.target}`
      : `Tap the winner of hand ${sheet.hand + sheet.hands.length}`;
  fill(
    table,
    status,
    el("div.caption", {}, el("h2", {}, caption)),
    el("ul.players", {}, seats.map(row)),
    el(
      "section.felt",
      { tabindex: 0, "aria-label": "Hands not yet sent" },
      sheet.balances !== undefined &&
        el("p.reason", {}, `The chips wait for a signal, and so does finishing the night. ${sheet.balances}`),
      el(
        "ol.queued",
        { start: sheet.hand },
        sheet.hands.map((hand) => el("li", {}, inWords(sheet, hand))),
      ),
    ),
    (there.length > 0 || sheet.isOver) &&
      el("div.actions", {}, el("button.primary", { onclick: () => rematch(sheet) }, "Rematch")),
    el(
      "div.actions.minor",
      {},
      el(
        "button.undo",
        { disabled: !undone, onclick: () => undo(sheet) },
        "Undo ",
        el("small", {}, undone || "Nothing unsent"),
      ),
    ),
  );
}

/** @param {Sheet} sheet */
export const rematch = (sheet) => change(sheet, (run) => run.push(rematchOf(sheet)));

/**
 * Asks of a catch what the server would. As with a signal, closing a question enters nothing.
 * @param {Sheet} sheet
 * @param {Hand} hand
 * @param {string[]} answered The topics of `Tap` in referee/assist/tap_moves.py.
 * @returns {void}
 */
export function addHand(sheet, hand, answered = []) {
  closeSheets();
  const { hasDropper, needsDropper, asksWhoWasLower } = endingOf(sheet, hand);
  const { dropper, also_lower: lower = [] } = hand;
  const named = [hand.winner, dropper, ...lower];
  const left = sheet.seats.filter(({ id }) => !named.some((player) => player?.id === id)).map(playerOf);
  if (hasDropper && !dropper && left.length === 1) return addHand(sheet, { ...hand, dropper: left[0] });
  const topic = dropper ? "also_lower" : "dropper";
  const isOpen = dropper ? asksWhoWasLower && left.length > 0 : hasDropper;
  if (!isOpen || answered.includes(topic))
    return change(sheet, (_, stored) => stored.hands.push({ at: Date.now(), ...hand }));
  const { body } = openSheet(dropper ? `Who else was level with ${dropper.name}, or lower?` : "Who dropped?");
  const name = (/** @type {Player} */ player) => () =>
    addHand(sheet, { ...hand, ...(dropper ? { also_lower: [...lower, player] } : { dropper: player }) });
  const nobody = (/** @type {string} */ words) =>
    el("button", { onclick: () => addHand(sheet, hand, [topic]) }, words);
  body.toggleAttribute("data-holds-queue", true);
  fill(
    body,
    dropper && nobody("Nobody else"),
    left.map((player) => el("button", { onclick: name(player) }, player.name)),
    !dropper && !needsDropper && nobody("Leave it unsaid"),
  );
}

/**
 * @param {Sheet} sheet
 * @param {Player} winner
 */
function askHow(sheet, winner) {
  const { body } = openSheet(winner.name);
  const option = (/** @type {import("./queue.js").Ending} */ { ending, label, points }) =>
    el(
      "button",
      { onclick: () => addHand(sheet, { id: newId(), ending, winner }) },
      label,
      points > 1 && el("small", {}, `${points} wins`),
    );
  body.toggleAttribute("data-holds-queue", true);
  fill(body, el("h3", {}, "Won this hand"), el("div.menu.large", {}, sheet.endings.map(option)));
}

/** @param {Sheet} sheet */
function undo(sheet) {
  change(sheet, (run, stored) => {
    const hand = stored.hands.pop();
    if (hand)
      stored.withdrawn.push(hand.id); // It may have arrived although its answer did not.
    else if (!stored.url) run.pop();
  });
}
