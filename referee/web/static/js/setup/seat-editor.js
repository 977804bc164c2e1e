// Draws the seat editor of macros/seats.html, and handles its controls.

import { avatar, el, fill, icon, pageData } from "../core/dom.js";
import { clearFieldError, showFieldError } from "../core/prompts.js";
import { openSheet } from "../core/sheets.js";
import { dragRow } from "./drag.js";
import { startPreview } from "./preview.js";
import { isSameName, Seats } from "./seats.js";

/** @typedef {import("./seats.js").Seat} Seat */
/** @typedef {import("../core/dom.js").Badge} Badge */

const MAX_SUGGESTIONS = 6;
/** @type {Record<string, number>} */
const ARROW_STEPS = { ArrowUp: -1, ArrowDown: 1 };

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const tidy = (/** @type {string} */ name) => name.trim().replace(/\s+/g, " ");

/** @type {Seats} */
let seats;
/** @type {HTMLInputElement} */
let nameField;
/** Each seat's badge, as the server last gave it. @type {WeakMap<Seat, Badge>} */
const badges = new WeakMap();

/** @param {Seat} seat */
const avatarOf = (seat) =>
  avatar(badges.get(seat) ?? { name: seat.name, initial: [...seat.name][0], color: -1 });

/** @param {string} announcement For screen readers. */
function afterChange(announcement) {
  clearFieldError();
  draw();
  fill(byId("seat-status"), announcement);
}

function draw() {
  fill(byId("seats"), seats.list.map(seatRow));
  byId("new-player").hidden ||= seats.isFull && !nameField.value;
  byId("clear-seats").hidden = !(
    seats.data.can_clear && seats.data.seated.some(({ name }) => seats.find(name))
  );
  drawSuggestions();
}

/**
 * @param {Seat} seat
 * @param {number} index
 */
function seatRow(seat, index) {
  const { name } = seat;
  const dealer = { class: "seat-dealer", "aria-label": `Dealer: ${name}. Change`, onclick: openDealers };
  const player = el(
    "div",
    { class: "seat-player grow" },
    el(
      "button",
      { class: "seat-name grow", onclick: () => openSeat(seat) },
      avatarOf(seat),
      el("bdi", { class: "truncate" }, name),
    ),
    seat === seats.dealer &&
      el("button", dealer, el("span", { class: "pill dealer" }, "Dealer", icon("chevron-down"))),
  );
  const handle = {
    class: "icon-button seat-handle",
    "aria-label": `Move ${name}`,
    onpointerdown: (/** @type {PointerEvent} */ event) => dragRow(event, (to) => move(seat, to)),
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      if (!(event.key in ARROW_STEPS)) return;
      event.preventDefault();
      move(seat, index + ARROW_STEPS[event.key]);
    },
    // A screen reader cannot drag, and sends a click with no pointer.
    onclick: (/** @type {MouseEvent} */ event) => event.detail || openSeat(seat),
  };
  return el(
    "li",
    { class: "row" },
    player,
    el(
      "button",
      { class: "icon-button seat-remove", "aria-label": `Remove ${name}`, onclick: () => remove(seat) },
      icon("x"),
    ),
    el("button", handle, icon("grip-vertical")),
  );
}

function drawSuggestions() {
  const typed = tidy(nameField.value).toLowerCase();
  const names = seats.data.known.filter((name) => isAvailable(name) && name.toLowerCase().includes(typed));
  const known = names.slice(0, MAX_SUGGESTIONS).map((name) =>
    chip(name, `Add ${name}`, () => {
      nameField.value = ""; // It was the start of this name, and must not be seated as well.
      add(name);
    }),
  );
  const isTyping = !byId("new-player").hidden;
  fill(
    byId("known-players"),
    seats.isFull ? [] : [...known, !isTyping && chip("Someone new", "Someone new", startTyping)],
  );
}

/** @param {string} name */
function isAvailable(name) {
  const player = seats.playerNamed(name);
  return !seats.find(name) && (player === undefined || seats.list.every((seat) => seat.player !== player));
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
  const typed = tidy(nameField.value);
  const name = seats.data.known.find((known) => isSameName(known, typed)) ?? typed;
  if (!isAvailable(name))
    return showFieldError({ field: "new_name", message: `${name} is already playing.` });
  nameField.value = "";
  if (name) add(name);
  if (!seats.isFull) nameField.focus();
}

/** @param {string} name */
function add(name) {
  seats.add(name);
  afterChange(`${name} is in seat ${seats.list.length}.`);
  if (document.activeElement === document.body) byId("seat-editor").focus({ preventScroll: true });
}

/** @param {Seat} seat */
function remove(seat) {
  seats.remove(seat);
  afterChange(`${seat.name} was removed.`);
  byId("seat-editor").focus({ preventScroll: true });
}

/** Those who were seated are at another table, so they are suggested last. */
function clearSeats() {
  const { known, seated } = seats.data;
  const isBusy = (/** @type {string} */ name) => seated.some((badge) => badge.name === name);
  known.sort((one, other) => Number(isBusy(one)) - Number(isBusy(other)));
  seats.clear();
  afterChange("The seats are empty.");
  if (known.every(isBusy)) startTyping();
  else byId("seat-editor").focus({ preventScroll: true });
}

/**
 * @param {Seat} seat
 * @param {number} to
 */
function move(seat, to) {
  if (to < 0 || to >= seats.list.length) return;
  seats.move(seat, to);
  afterChange(`${seat.name} is in seat ${to + 1}.`);
  focusSeat(seat, ".seat-handle");
}

/**
 * @param {Seat} seat
 * @param {string} control
 */
function focusSeat(seat, control) {
  const found = byId("seats").children[seats.list.indexOf(seat)]?.querySelector(control);
  if (found instanceof HTMLElement) found.focus({ preventScroll: true });
}

/** @param {Seat} seat */
function makeDealer(seat) {
  seats.setDealer(seat);
  afterChange(`${seat.name} deals.`);
}

function openDealers() {
  const { body, close } = openSheet("Who deals?", {
    onClose: () => seats.dealer && focusSeat(seats.dealer, ".seat-dealer"),
  });
  const option = (/** @type {Seat} */ seat) => {
    const onclick = () => {
      close();
      makeDealer(seat);
    };
    const attributes = { class: "row", "aria-pressed": seat === seats.dealer, onclick };
    return el(
      "button",
      attributes,
      avatarOf(seat),
      el("bdi", { class: "grow" }, seat.name),
      seat === seats.dealer && icon("check"),
    );
  };
  fill(body, el("div", { class: "panel rows" }, seats.list.map(option)));
}

/** @param {Seat} seat */
function openSeat(seat) {
  const { body, close } = openSheet(seat.name, { onClose: () => focusSeat(seat, ".seat-name") });
  const index = seats.list.indexOf(seat);
  /**
   * @param {string} iconName
   * @param {string} label
   * @param {() => unknown} action
   */
  function option(iconName, label, action) {
    const onclick = () => {
      close();
      action();
    };
    return el("button", { class: "row", onclick }, icon(iconName), label);
  }
  // Before a game, a known player's name is fixed under Settings. Here it would seat someone else.
  const canRename = seat.player === undefined ? !seats.data.known.includes(seat.name) : seats.data.can_rename;
  fill(
    body,
    el(
      "div",
      { class: "panel rows" },
      seat !== seats.dealer && option("check", "Make dealer", () => makeDealer(seat)),
      index > 0 && option("arrow-up", "Move up", () => move(seat, index - 1)),
      index < seats.list.length - 1 && option("arrow-down", "Move down", () => move(seat, index + 1)),
      canRename && option("pencil", "Fix the name", () => openRename(seat)),
      option("x", "Remove", () => remove(seat)),
    ),
  );
}

/** @param {Seat} seat */
function openRename(seat) {
  const { body, footer, close } = openSheet("Fix the name");
  const attributes = { name: "fixed_name", value: seat.name, maxlength: seats.data.max_name_length };
  const field = el("input", {
    ...attributes,
    "aria-label": "Name",
    autocapitalize: "words",
    autocomplete: "off",
  });
  const save = () => {
    const name = tidy(field.value);
    const isTaken = (seats.find(name) ?? seat) !== seat;
    const problem = !name ? "Type a name." : isTaken ? `${name} is already playing.` : "";
    if (problem) return showFieldError({ field: field.name, message: problem });
    close();
    seats.rename(seat, name);
    afterChange(`The name is now ${name}.`);
  };
  onEnter(field, save);
  fill(body, field, seat.player !== undefined && el("p", { class: "hint" }, "It changes in past games too."));
  fill(footer, el("button", { class: "button primary", onclick: save }, "Done"));
  field.focus();
  field.select();
}

/**
 * @param {HTMLInputElement} field
 * @param {() => unknown} action
 */
function onEnter(field, action) {
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    action();
  });
}

/** Replaces only the avatars, because a row may be under a finger. @param {Badge[] | null} reply */
function showBadges(reply) {
  for (const [index, badge] of (reply ?? []).entries()) {
    badges.set(seats.list[index], badge);
    byId("seats").children[index].querySelector(".avatar")?.replaceWith(avatar(badge));
  }
}

/** Call this after `startForms`, which restores the draft. */
export function startSeatEditor() {
  /** @type {import("./seats.js").SeatData | null} */
  const data = pageData("seat-data");
  if (!data) return;
  nameField = /** @type {HTMLInputElement} */ (byId("new-player").querySelector("input"));
  const form = /** @type {HTMLFormElement} */ (nameField.form);
  seats = new Seats(form, data);
  for (const badge of data.seated) {
    const seat = seats.find(badge.name);
    if (seat) badges.set(seat, badge);
  }
  byId("new-player").hidden = data.known.length > 0 && !nameField.value;
  draw();
  startPreview(form, data.badges_url, (name) => /^(name|renamed)\d$/.test(name), showBadges);
  nameField.addEventListener("input", drawSuggestions);
  onEnter(nameField, addTypedName);
  byId("add-player").addEventListener("click", addTypedName);
  byId("clear-seats").addEventListener("click", clearSeats);
}
