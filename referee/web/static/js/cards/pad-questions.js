// What the card pad asks about a photo: whether a card is right, and whether one is missing.

import { button, el } from "../core/dom.js";
import { cardButton, cardLabel, isJoker } from "./deck.js";
import { replaceCard } from "./selection.js";

/** @typedef {import("./selection.js").Selection} Selection */
/** @typedef {{ update: (changes: Partial<Selection>) => void, tapKey: (card: string) => void }} Pad */

/**
 * Returns the most pressing question, if there is one.
 * @param {Selection} selection
 * @param {string | undefined} joker The key of a joker that the photo may have missed.
 * @param {Pad} pad
 */
export function padQuestion(selection, joker, pad) {
  const parts =
    (selection.editing && askIfRight(selection, selection.editing, pad)) ||
    (joker && askForJoker(selection, joker, pad)) ||
    (selection.hidden.length > 0 && askForHidden(selection, pad));
  return parts && el("div", { class: "panel cluster" }, parts);
}

/**
 * @param {Selection} selection
 * @param {string} card
 * @param {Pad} pad
 */
function askIfRight(selection, card, { update, tapKey }) {
  const alternatives = selection.detections[card]?.alternatives ?? [];
  return [
    el("p", {}, `Is ${cardLabel(card)} right? If not, tap the right card.`),
    ...alternatives.map((other) => cardButton(other, () => tapKey(other))),
    button("It's right", () => update(replaceCard(selection, card, card)), "small"),
    button("Remove", () => update(replaceCard(selection, card, null)), "small"),
  ];
}

/**
 * @param {Selection} selection
 * @param {string} joker
 * @param {Pad} pad
 */
function askForJoker({ cards, hidden, advice }, joker, { update, tapKey }) {
  const isMarked = hidden.length > 0;
  const jokers = cards.some(isJoker) ? "more jokers" : "jokers";
  const decline = () => update({ hidden: [], asksForJokers: false, advice: isMarked ? null : advice });
  return [
    el("p", {}, el("b", {}, isMarked ? "Is the missing card a joker?" : `Any ${jokers}?`)),
    button("Add joker", () => tapKey(joker), "small"),
    button(isMarked ? "No card is missing" : `No ${jokers}`, decline, "small"),
  ];
}

/**
 * @param {Selection} selection
 * @param {Pad} pad
 */
function askForHidden({ hidden: { length } }, { update }) {
  return [
    el("b", { class: "grow" }, length > 1 ? `Which ${length} cards are hidden?` : "Which card is hidden?"),
    button("No card is hidden", () => update({ hidden: [], advice: null }), "small"),
  ];
}
