// Sending a photo to be read, and showing the reading on it.

import { isRed, label } from "./cards.js";
import { el } from "./dom.js";
import { ask } from "./net.js";

/** Resolves to { reading, picture }, or rejects with a message for the table. */
export async function readPhoto(file, { url = "/api/v1/photos", fields = {}, longest = 2000 } = {}) {
  const photo = await shrunk(file, longest).catch(() => null);
  const form = new FormData();
  form.append("photo", photo ?? file, "photo");
  for (const [name, value] of Object.entries(fields)) if (value != null) form.append(name, value);
  const answer = await ask(url, { form, seconds: 60 });
  if (answer.error) throw new Error(answer.error.message);
  return { reading: JSON.parse(answer.text), picture: photo && URL.createObjectURL(photo) };
}

/** `tags` are { card, at, doubtful }; `boxes` are [left, top, right, bottom], all as fractions. */
export function marked(picture, tags, boxes = [], unread = []) {
  const percent = (fraction) => `${fraction * 100}%`;
  const tag = ({ card, at: [x, y], doubtful }) =>
    el(
      `span.tag${isRed(card) ? ".red" : ""}${doubtful ? ".doubtful" : ""}`,
      { style: { left: percent(x), top: percent(y) } },
      label(card) + (doubtful ? "?" : ""),
    );
  const box = ([left, top, right, bottom], place) => {
    const style = {
      left: percent(left),
      top: percent(top),
      width: percent(right - left),
      height: percent(bottom - top),
    };
    return el("span.box", { style }, el("b", {}, String(place + 1)));
  };
  return el(
    "div.photo",
    {},
    el("img", { src: picture, alt: "Your photo, with the cards read" }),
    boxes.map(box),
    tags.map(tag),
    unread.map(([x, y]) => el("b.unread", { style: { left: percent(x), top: percent(y) } }, "?")),
  );
}

export const adviceOn = (reading) => reading.advice ?? (reading.cards.length ? null : "No cards were found.");

/** What a reading says about each card, in the form that sheets keep. */
export function notesOn(reading) {
  const highest = (corners) => corners.reduce((best, corner) => (corner[1] < best[1] ? corner : best));
  const note = ({ card, corners, doubtful, alternatives }) => [
    card,
    { at: highest(corners), doubtful, alternatives },
  ];
  return Object.fromEntries(reading.cards.map(note));
}

/** Two inputs, because Android offers no camera without `capture` and no gallery with it. */
export function photoButtons(take) {
  const onchange = ({ target }) => target.files[0] && take(target.files[0]);
  const button = (words, capture) =>
    el("label.button", {}, words, el("input", { type: "file", accept: "image/*", capture, onchange }));
  return [button("Take photo", "environment"), button("Choose photo", null)];
}

async function shrunk(file, longest) {
  const image = el("img", { src: URL.createObjectURL(file) });
  try {
    await image.decode();
  } finally {
    URL.revokeObjectURL(image.src);
  }
  const scale = Math.min(1, longest / Math.max(image.naturalWidth, image.naturalHeight));
  if (scale === 1) return file;
  const [width, height] = [image.naturalWidth, image.naturalHeight].map((side) => Math.round(side * scale));
  const canvas = el("canvas", { width, height });
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.92));
}
