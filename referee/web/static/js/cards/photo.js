// Takes a photo, and sends it to be read.

import { el, icon } from "../core/dom.js";
import { NO_CONNECTION, request } from "../core/http.js";
import { hasJokers } from "./deck.js";

/** The cards in a photo of the whole table are small, so it keeps more pixels. */
export const TABLE_PHOTO_PX = 3000;
const HAND_PHOTO_PX = 2000;

/** @typedef {{ reading: import("./reading.js").Reading & Record<string, any>, imageUrl: string | null }} Photo */
/** @typedef {{ url?: string, fields?: Record<string, unknown>, maxSidePx?: number }} PhotoRoute */

/** A sheet's photo: the one on show, and any that is being read. */
export class SheetPhoto {
  /** @type {string | null} */
  imageUrl = null;
  /** How the reading went. The sheet shows it until its next change. @type {string | null} */
  message = null;
  /** @type {File | null} */
  #pending = null;

  /**
   * @param {{ dialog: HTMLDialogElement, body: HTMLElement }} sheet
   * @param {() => void} draw Redraws the sheet.
   */
  constructor(sheet, draw) {
    this.sheet = sheet;
    this.draw = draw;
  }

  /**
   * Resolves to null if it could not be read, or if it is no longer wanted.
   * @param {File} file
   * @param {PhotoRoute} route
   */
  async read(file, route) {
    const { dialog } = this.sheet;
    this.#pending = file;
    this.say("Reading the photo…");
    const photo = await readPhoto(file, route);
    if (!dialog.open || this.#pending !== file) return null;
    if ("error" in photo) {
      this.say(photo.error);
      return null;
    }
    dialog.addEventListener("close", () => URL.revokeObjectURL(photo.imageUrl ?? ""));
    return photo;
  }

  /** @param {string | null} message */
  say(message) {
    this.message = message;
    this.draw();
    this.sheet.body.scrollTo(0, 0);
  }

  clear() {
    this.imageUrl = this.#pending = null;
  }
}

/**
 * @param {File} file
 * @param {PhotoRoute} route
 * @returns {Promise<Photo | { error: string }>}
 */
async function readPhoto(file, { url = "/api/v1/photos", fields = {}, maxSidePx = HAND_PHOTO_PX } = {}) {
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
