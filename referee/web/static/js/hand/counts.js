// The count box in each row of a showdown. The counts are sent together, so any of them can be fixed until then.

import { listen } from "../core/dom.js";
import { draft } from "../core/drafts.js";
import { unsentHands } from "./pending.js";
import { cardsOrTotal, sendMoves } from "./send.js";
import { handState } from "./state.js";

/** It names no draft, so that after an Undo the counts are still there to be fixed. */
const source = { finish: () => {} };

/** @param {HTMLInputElement} box */
const playerOf = (box) => Number(box.dataset.countOf);

/** Returns the boxes of the players who haven't shown their hands. */
function openBoxes() {
  const boxes = [...document.querySelectorAll("input")].filter(({ dataset }) => dataset.countOf);
  return boxes.filter((box) => !unsentHands().includes(playerOf(box)));
}

function typedCounts() {
  const { hand, dropper, stoppedAt } = handState();
  return draft("showdown counts", [hand, dropper, stoppedAt]);
}

/** An update of the screen empties the boxes, so this fills them in again. */
function draw() {
  const boxes = openBoxes();
  const typed = boxes.length ? typedCounts().read() : null;
  for (const box of boxes) box.value ||= typed?.[playerOf(box)] ?? "";
  const isComplete = boxes.length > 0 && boxes.every((box) => box.value.trim());
  document.getElementById("send-counts")?.toggleAttribute("hidden", !isComplete);
}

export function sendCounts() {
  const moves = openBoxes().map((box) => ({
    type: "reveal",
    player: playerOf(box),
    ...cardsOrTotal({ cards: [], total: box.value }),
  }));
  if (moves.length) sendMoves(moves, "Everyone's count", { source });
}

/** @param {Event} event */
const isInBox = ({ target }) => openBoxes().some((box) => box === target);

export function startCounts() {
  document.addEventListener("input", (event) => {
    if (!isInBox(event)) return;
    typedCounts().save(Object.fromEntries(openBoxes().map((box) => [playerOf(box), box.value])));
    draw();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !isInBox(event)) return;
    const empty = openBoxes().find((box) => !box.value.trim());
    if (empty) empty.focus();
    else sendCounts();
  });
  listen("screen", draw);
  listen("queue", draw);
  draw();
}
