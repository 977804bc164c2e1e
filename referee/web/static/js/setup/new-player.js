// Fills the seats of macros/seats.html: a known player with one tap, or someone new by typing their name.

import { byId, el, fill, listen } from "../core/dom.js";
import { showFieldError } from "../core/prompts.js";
import { onEnter } from "../forms/fields.js";
import { isSameName, tidyName } from "./seats.js";

const MAX_SUGGESTIONS = 6;

/** @type {import("./seats.js").Seats} */
let seats;
/** @type {HTMLInputElement} */
let nameField;

function draw() {
  byId("new-player").hidden ||= seats.isFull && !nameField.value;
  drawSuggestions();
}

function drawSuggestions() {
  const typed = tidyName(nameField.value).toLowerCase();
  const names = seats.data.known.filter((name) => seats.canAdd(name) && name.toLowerCase().includes(typed));
  const known = names.slice(0, MAX_SUGGESTIONS).map((name) =>
    chip(name, `Add ${name}`, () => {
      nameField.value = ""; // It was the start of this name, and must not be seated as well.
      seats.add(name);
    }),
  );
  const isTyping = !byId("new-player").hidden;
  fill(
    byId("known-players"),
    seats.isFull ? [] : [...known, !isTyping && chip("Someone new", "Someone new", startTyping)],
  );
}

/**
 * @param {string} text
 * @param {string} label
 * @param {() => unknown} onclick
 */
const chip = (text, label, onclick) =>
  el("button", { class: "chip", "aria-label": label, onclick }, "+ ", el("bdi", { class: "truncate" }, text));

function startTyping() {
  byId("new-player").hidden = false;
  drawSuggestions();
  nameField.focus();
}

function addTypedName() {
  const typed = tidyName(nameField.value);
  const name = seats.data.known.find((known) => isSameName(known, typed)) ?? typed;
  if (!seats.canAdd(name))
    return showFieldError({ field: "new_name", message: `${name} is already playing.` });
  nameField.value = "";
  if (name) seats.add(name);
  if (!seats.isFull) nameField.focus();
}

/** Those who were seated are at another table, so they are suggested last. */
function startOver() {
  const { known, seated } = seats.data;
  const isBusy = (/** @type {string} */ name) => seated.some((badge) => badge.name === name);
  known.sort((one, other) => Number(isBusy(one)) - Number(isBusy(other)));
  seats.clear();
  if (known.every(isBusy)) startTyping();
  else byId("seat-editor").focus({ preventScroll: true });
}

/** @param {import("./seats.js").Seats} edited */
export function startNewPlayer(edited) {
  seats = edited;
  nameField = /** @type {HTMLInputElement} */ (byId("new-player").querySelector("input"));
  byId("new-player").hidden = seats.data.known.length > 0 && !nameField.value;
  draw();
  listen("seats", draw);
  nameField.addEventListener("input", drawSuggestions);
  onEnter(nameField, addTypedName);
  byId("add-player").addEventListener("click", addTypedName);
  byId("clear-seats").addEventListener("click", startOver);
}
