// Form fields that hold cards. See the `card_field` macro.

import { fill, onClick } from "../core/dom.js";
import { cardFan, isJoker, spellCard } from "./deck.js";
import { openCardPad } from "./pad.js";

/** @returns {HTMLElement[]} */
const allButtons = () => [...document.querySelectorAll("button")].filter(({ dataset }) => dataset.cardField);

/** @param {unknown} name */
const inputNamed = (name) =>
  /** @type {HTMLInputElement} */ (document.querySelector(`input[name="${name}"]`));

/** @param {HTMLElement} button */
const cardsIn = (button) => inputNamed(button.dataset.cardField).value.split(" ").filter(Boolean);

/**
 * Sets a card field, and empties any input whose `data-total-for` names it.
 * @param {string} name
 * @param {string[]} cards
 */
export function setCardField(name, cards) {
  const input = inputNamed(name);
  const total = document.querySelector(`[data-total-for="${name}"]`);
  input.value = cards.join(" ");
  if (cards.length && total instanceof HTMLInputElement) total.value = "";
  for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
}

function drawFields() {
  for (const button of allButtons()) {
    const [cards, { title, prompt }] = [cardsIn(button), button.dataset];
    const label = `${title}: ${cards.map(spellCard).join(", ") || prompt}`;
    if (button.getAttribute("aria-label") === label) continue; // Redrawing would swallow a tap that is under way.
    button.setAttribute("aria-label", label);
    button.classList.toggle("filled", cards.length > 0);
    fill(button, cards.length ? cardFan(cards) : prompt);
  }
}

/** @param {HTMLElement} button */
function openField(button) {
  const { cardField: name = "", title = "", maxCards, expected } = button.dataset;
  const others = "exclusive" in button.dataset ? allButtons().filter((other) => other !== button) : [];
  const entered = others
    .filter((other) => !other.closest("[hidden]"))
    .flatMap((other) => cardsIn(other).map((card) => [card, `already entered for “${other.dataset.title}”`]));
  const [joker, otherJoker] = entered.filter(([card]) => isJoker(card));
  const locations = entered.filter(([card]) => !isJoker(card));
  if (otherJoker) locations.push([joker[0], `${joker[1]}, and the other is taken too`]);
  /** @type {import("./pad.js").PadAction["run"]} */
  const run = ({ cards }, pad) => {
    pad.finish();
    setCardField(name, cards);
  };
  openCardPad({
    title,
    draftName: `cards ${name}`,
    start: { cards: cardsIn(button) },
    locations: Object.fromEntries(locations),
    expected: Number(expected) || undefined,
    minCards: 0,
    maxCards: Number(maxCards) || Number.POSITIVE_INFINITY,
    actions: [{ label: "Done", run }],
  });
}

/** Call this after `startForms`, which restores the fields' drafts. */
export function startCardFields() {
  onClick("[data-card-field]", openField);
  document.addEventListener("change", drawFields);
  drawFields();
}
