// One group of a photo's cards, with the buttons that fix it and say whose it is.

import { el, icon } from "../core/dom.js";
import { cardButton, cardLabel } from "./deck.js";
import {
  addJoker,
  emptyGroup,
  isMissingCard,
  mayLackJoker,
  NOT_A_HAND,
  needsOwner,
  setCards,
} from "./groups.js";

/** @typedef {import("./groups.js").Group} Group */
/**
 * @typedef {object} PanelContext
 * @property {import("./groups.js").Grouping} grouping
 * @property {{ player: number, name: string }[]} players With none, the groups have no owners.
 * @property {string | null} tappedCard The card to be fixed or moved.
 * @property {(card: string | null) => void} onTap
 * @property {(card: string | null) => void} onEdit Gets the card to replace, or null to add one.
 * @property {() => void} onChange The panel has changed `grouping`.
 */

/**
 * @param {Group} group
 * @param {PanelContext} context
 */
export function groupPanel(group, context) {
  const { grouping, players, tappedCard, onTap, onEdit, onChange } = context;
  const [number, isMissing] = [grouping.groups.indexOf(group) + 1, isMissingCard(group)];
  const card = (/** @type {string} */ each) =>
    cardButton(each, () => onTap(each === tappedCard ? null : each), {
      isPressed: each === tappedCard,
      isDoubtful: grouping.detections[each]?.isDoubtful,
    });
  const addAttributes = {
    class: isMissing ? "add-card doubtful" : "add-card",
    "aria-label": isMissing ? "Add the hidden card" : "Add a card",
    onclick: () => onEdit(null),
  };
  const withJoker = () => {
    addJoker(grouping, group);
    onChange();
  };
  const cards = el(
    "div",
    { class: "chosen" },
    el("b", { class: "group-number" }, number),
    group.cards.map(card),
    el("button", addAttributes, isMissing ? "?" : icon("plus")),
    mayLackJoker(grouping) && chip("Add joker", withJoker),
  );
  const isUnowned = players.length > 0 && needsOwner(group);
  return el(
    "div",
    {
      class: `panel stack group${isUnowned ? " needs-owner" : ""}`,
      role: "group",
      "aria-label": `Group ${number}`,
    },
    cards,
    tappedCard && group.cards.includes(tappedCard)
      ? cardChoices(group, tappedCard, context)
      : players.length > 0 && ownerChoices(group, context),
  );
}

/**
 * @param {Group} from
 * @param {string} card
 * @param {PanelContext} context
 */
function cardChoices(from, card, { grouping, onEdit, onChange }) {
  const moveTo = (/** @type {Group} */ to) => () => {
    setCards(grouping, to, [...to.cards, card]);
    onChange();
  };
  return el(
    "div",
    { class: "cluster" },
    chip(`Not ${cardLabel(card)}`, () => onEdit(card)),
    grouping.groups.map((to, index) => to !== from && chip(`Move to ${index + 1}`, moveTo(to))),
    chip("Move to a new group", moveTo(emptyGroup())),
  );
}

/**
 * @param {Group} group
 * @param {PanelContext} context
 */
function ownerChoices(group, { players, onChange }) {
  const owners = [...players, { player: NOT_A_HAND, name: "Not a hand" }];
  const choices = owners.map(({ player, name }) => {
    const choose = () => {
      group.owner = player;
      onChange();
    };
    return chip(name, choose, group.owner === player);
  });
  const isEntered = group.owner !== null && !owners.some(({ player }) => player === group.owner);
  return [
    el("div", { class: "cluster" }, choices),
    isEntered &&
      el("p", { class: "hint" }, "That hand has already been entered, so these cards are left out."),
  ];
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {boolean} [isPressed]
 */
const chip = (label, onclick, isPressed) =>
  el("button", { class: "chip", "aria-pressed": isPressed, onclick }, label);
