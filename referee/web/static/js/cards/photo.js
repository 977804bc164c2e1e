// Takes a photo, sends it to be read, and draws the reading on it.

import { el, icon } from "../core/dom.js";
import { NO_CONNECTION, request } from "../core/http.js";
import { cardLabel, hasJokers, suitOf } from "./deck.js";

export const READING_PHOTO = "Reading the photo…";
/** The cards in a photo of the whole table are small, so it keeps more pixels. */
export const TABLE_PHOTO_PX = 3000;
const HAND_PHOTO_PX = 2000;
/** See `RetakeHint.JOKERS`. The sheets ask about jokers instead of showing this. */
const JOKER_ADVICE = "A joker is easy to miss. Check for one.";

/** @typedef {[number, number]} Point A place in the photo, as fractions of its width and height. */
/** @typedef {[number, number, number, number]} Box Left, top, right and bottom, as fractions. */
/**
 * See `Reading` in card_vision/photo/result.py.
 * @typedef {object} Reading
 * @property {boolean} sure
 * @property {string | null} advice
 * @property {{ card: string, corners: Point[], doubtful: boolean, alternatives: string[] }[]} cards
 * @property {{ cards: string[], box: Box }[]} groups
 * @property {Point[]} unread
 * @property {(number | null)[]} [owners] Each group's player, if the route knows the match.
 */
/** @typedef {{ reading: Reading & Record<string, any>, imageUrl: string | null }} Photo */
/** @typedef {{ url?: string, fields?: Record<string, unknown>, maxSidePx?: number }} PhotoRoute */
/** @typedef {Record<string, { at: Point, isDoubtful: boolean, alternatives: string[] }>} Detections */

/**
 * @param {File} file
 * @param {PhotoRoute} route
 * @returns {Promise<Photo | { error: string }>}
 */
export async function readPhoto(
  file,
  { url = "/api/v1/photos", fields = {}, maxSidePx = HAND_PHOTO_PX } = {},
) {
  // If the browser cannot decode the file, the server may, or else says what is wrong with it.
  const image = await downscale(file, maxSidePx).catch(() => null);
  const form = new FormData();
  form.append("photo", image ?? file, "photo");
  for (const [name, value] of Object.entries(fields)) if (value != null) form.append(name, String(value));
  // A page with no deck uses a match's route, which knows the rules.
  if (document.getElementById("deck") && hasJokers()) form.append("jokers", "true");
  const reply = await request(url, { form, timeoutSeconds: 60 });
  if (!reply) return { error: `${NO_CONNECTION} A photo can't be read until it's back.` };
  if (reply.refusal) return { error: reply.refusal.message };
  return { reading: JSON.parse(reply.text), imageUrl: image && URL.createObjectURL(image) };
}

/**
 * @param {File} file
 * @param {number} maxSidePx
 * @returns {Promise<Blob | null>}
 */
async function downscale(file, maxSidePx) {
  const image = el("img", { src: URL.createObjectURL(file) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const scale = maxSidePx / Math.max(image.naturalWidth, image.naturalHeight);
  if (scale >= 1) return file;
  const [width, height] = [image.naturalWidth, image.naturalHeight].map((side) => Math.round(side * scale));
  const canvas = el("canvas", { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.92));
}

/** @param {Reading} reading */
export function adviceFor({ advice, cards }) {
  if (advice === JOKER_ADVICE) return null;
  return advice ?? (cards.length ? null : "No cards were found.");
}

/**
 * The reader can miss a joker, so the user has to say whether there is one.
 * @param {Reading} reading
 */
export const mayHaveJoker = (reading) => hasJokers() && !reading.sure;

/**
 * @param {Reading} reading
 * @returns {Detections}
 */
export function detectionsIn(reading) {
  const topCorner = (/** @type {Point[]} */ corners) => corners.reduce((a, b) => (b[1] < a[1] ? b : a));
  return Object.fromEntries(
    reading.cards.map(({ card, corners, doubtful, alternatives }) => [
      card,
      { at: topCorner(corners), isDoubtful: doubtful, alternatives },
    ]),
  );
}

/**
 * Returns the chosen file, and resets the input so that the same file can be chosen again.
 * @param {HTMLInputElement} input
 */
export function takeFile(input) {
  const file = input.files?.[0];
  input.value = "";
  return file;
}

/**
 * There are two, because Android offers no camera without `capture` and no gallery with it.
 * @param {(file: File) => unknown} onPhoto
 * @param {{ iconsOnly?: boolean }} options
 */
export function photoButtons(onPhoto, { iconsOnly = false } = {}) {
  const onchange = (/** @type {Event} */ { target }) => {
    const file = takeFile(/** @type {HTMLInputElement} */ (target));
    if (file) onPhoto(file);
  };
  const sources = [
    { label: "Take photo", iconName: "camera", capture: "environment" },
    { label: "Choose photo", iconName: "image", capture: null },
  ];
  return sources.map(({ label, iconName, capture }) =>
    el(
      "label",
      { class: iconsOnly ? "icon-button" : "button", title: label },
      icon(iconName),
      el("span", { class: iconsOnly ? "visually-hidden" : null }, label),
      el("input", { class: "photo-input", type: "file", accept: "image/*", capture, onchange }),
    ),
  );
}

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
