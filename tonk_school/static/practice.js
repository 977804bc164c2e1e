// The practice table: picking cards, playing them, and the coach's switch.

import { listen, onClick } from "../static/js/core/dom.js";
import { startLive } from "../static/js/core/live.js";
import { startPage } from "../static/js/core/page.js";
import { enqueue } from "../static/js/core/queue.js";
import { toast } from "../static/js/core/sheets.js";
import { phoneStorage } from "../static/js/core/storage.js";
import { labelOf, shownVersion } from "../static/js/core/writes.js";

const NO_COACH = "prefers no coach";
let hasCoach = !phoneStorage.get(NO_COACH);

/**
 * The server deals and answers every move, so a move that has to wait is not worth queueing.
 * @param {object | null} move With none, only the bots play.
 * @param {HTMLElement} control
 */
function play(move, control) {
  if ("sending" in document.body.dataset) return;
  const url = String(document.querySelector("[data-play-url]")?.getAttribute("data-play-url"));
  const json = { moves: move ? [move] : [] };
  enqueue({ url, json, label: labelOf(control), version: shownVersion(), needsConnection: true });
}

/** @param {HTMLElement} control */
function playPickedCards(control) {
  const { play: type, spread } = control.dataset;
  const cards = [...document.querySelectorAll('[aria-pressed="true"]')].map((card) =>
    card.getAttribute("data-card"),
  );
  if (type === "spread" && !cards.length) return toast("First tap the cards to lay down.");
  if (type === "spread") return play({ type, player: 0, cards }, control);
  if (cards.length !== 1) return toast(`First tap one card to ${type === "hit" ? "hit with" : type}.`);
  if (type === "discard") return play({ type, player: 0, card: cards[0] }, control);
  if (!spread && document.querySelectorAll("[data-spread]").length > 1)
    return toast("Now tap the spread to hit.");
  play({ type, player: 0, card: cards[0], spread: Number(spread ?? 0) }, control);
}

function showCoach() {
  document.body.classList.toggle("no-coach", !hasCoach);
  /** @type {HTMLInputElement} */ (document.getElementById("coach")).checked = hasCoach;
}

onClick("[data-move]", (control) => play(JSON.parse(String(control.dataset.move)), control));
onClick("[data-play]", playPickedCards);
onClick("[data-card]", (card) =>
  card.setAttribute("aria-pressed", String(card.getAttribute("aria-pressed") !== "true")),
);
onClick("#coach", () => {
  hasCoach = !hasCoach;
  phoneStorage.set(NO_COACH, !hasCoach);
  showCoach();
});
listen("screen", showCoach);
showCoach();
startLive();
startPage();
