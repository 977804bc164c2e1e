// Picking cards from the hand, and turning the coach off.

import { $, $$, onClick, toast } from "../static/js/dom.js";
import { keep, recall } from "../static/js/kept.js";
import { send } from "../static/js/outbox.js";

const picked = () => $$('.held [aria-pressed="true"]').map((button) => button.dataset.card);

onClick(".held button", (button) =>
  button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true"),
);

onClick("[data-play]", ({ dataset: { play: type, spread } }) => {
  const cards = picked();
  if (type === "spread" ? !cards.length : cards.length !== 1) {
    return toast(type === "spread" ? "First pick the cards to lay down." : `First pick one card to ${type}.`);
  }
  const parts = {
    spread: { cards },
    hit: { card: cards[0], spread: Number(spread) },
    discard: { card: cards[0] },
  };
  send({ moves: [{ type, player: 0, ...parts[type] }] }, { label: `Your ${type}` });
});

function showCoach(isOff) {
  keep("prefers no coach", isOff, { forGood: true });
  document.body.classList.toggle("uncoached", isOff);
  $("#coach").textContent = isOff ? "Coach on" : "Coach off";
}

onClick("#coach", () => showCoach(!recall("prefers no coach")));
showCoach(recall("prefers no coach") ?? false);
