// Draws a reading on its photo.

import { el } from "../core/dom.js";
import { cardLabel, suitOf } from "./deck.js";

/** @typedef {import("./reading.js").Point} Point */
/** @typedef {import("./reading.js").Box} Box */
/** @typedef {import("./reading.js").Detections} Detections */

/** @param {number} fraction */
const percent = (fraction) => `${fraction * 100}%`;

/** @param {Point} point */
const positionAt = ([x, y]) => ({ left: percent(x), top: percent(y) });

/**
 * @param {string} imageUrl
 * @param {{ cards: string[], detections: Detections, hidden: Point[], boxes?: (Box | undefined)[] }} marks
 */
export function annotatedPhoto(imageUrl, { cards, detections, hidden, boxes = [] }) {
  const tag = (/** @type {string} */ card) => {
    const { at, isDoubtful } = detections[card];
    const attributes = { class: isDoubtful ? "tag doubtful" : "tag", "data-suit": suitOf(card) };
    return el("span", { ...attributes, style: positionAt(at) }, cardLabel(card), isDoubtful && "?");
  };
  const outline = (/** @type {Box} */ [left, top, right, bottom], /** @type {number} */ number) => {
    const style = { ...positionAt([left, top]), width: percent(right - left), height: percent(bottom - top) };
    return el("span", { class: "box", style }, el("b", { class: "group-number" }, number));
  };
  return el(
    "div",
    { class: "photo" },
    el("img", { src: imageUrl, alt: "Your photo, with the cards that were read" }),
    boxes.map((box, index) => box && outline(box, index + 1)),
    cards.filter((card) => detections[card]).map(tag),
    hidden.map((point) => el("b", { class: "unread", style: positionAt(point) }, "?")),
  );
}
