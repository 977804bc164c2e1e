// Closes the card pad when the camera enters the spread or the hit that was being tapped in.

import { toCards } from "../cards/deck.js";
import { listen } from "../core/dom.js";
import { handState, isHandInPlay } from "../hand/state.js";
import { CAMERA_DEVICE } from "./start.js";

/** @type {{ pad: import("../cards/pad.js").CardPad, play: "spread" | "hit", before: string[][] } | null} */
let watched = null;

/** @returns {string[][]} */
const spreads = () => (isHandInPlay() ? handState().spreads.map(({ cards }) => cards) : []);

/**
 * @param {import("../cards/pad.js").CardPad} pad
 * @param {"spread" | "hit"} play
 */
export function closeOnceSeen(pad, play) {
  watched = { pad, play, before: spreads() };
}

listen("screen", () => {
  if (!watched?.pad.sheet.dialog.open) return;
  const [{ pad, play, before }, now] = [watched, spreads()];
  watched.before = now;
  const changed = play === "spread" ? now.slice(before.length) : now.slice(0, before.length);
  const seen = changed.flat().filter((card) => !before.flat().includes(card));
  const isSamePlay = seen.length > 0 && toCards(pad.selection.cards).every((card) => seen.includes(card));
  if (isSamePlay && handState().lastEntry.device === CAMERA_DEVICE) pad.dismiss("The camera saw it.");
});
