// Draws the seats of macros/seats.html, and handles the controls in each row.

import { avatar, byId, el, fill, icon, listen, pageData } from "../core/dom.js";
import { clearFieldError } from "../core/prompts.js";
import { startPreview } from "../forms/preview.js";
import { dragRow } from "./drag.js";
import { startNewPlayer } from "./new-player.js";
import { openDealers, openSeat } from "./seat-sheets.js";
import { badgeOf, Seats } from "./seats.js";

/** @typedef {import("./seats.js").Seat} Seat */

/** @type {Record<string, number>} */
const ARROW_STEPS = { ArrowUp: -1, ArrowDown: 1 };

/** @type {Seats} */
let seats;

function draw() {
  fill(byId("seats"), seats.list.map(seatRow));
  byId("clear-seats").hidden = !(
    seats.data.can_clear && seats.data.seated.some(({ name }) => seats.find(name))
  );
}

/**
 * @param {Seat} seat
 * @param {number} index
 */
function seatRow(seat, index) {
  const { name } = seat;
  const openOptions = () => openSeat(seats, seat, () => focusSeat(seat, ".seat-name"));
  const dealer = {
    class: "seat-dealer",
    "aria-label": `Dealer: ${name}. Change`,
    onclick: () => openDealers(seats, () => focusSeat(seats.dealer, ".seat-dealer")),
  };
  const player = el(
    "div",
    { class: "seat-player grow" },
    el(
      "button",
      { class: "seat-name grow", onclick: openOptions },
      avatar(badgeOf(seat)),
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
    onclick: (/** @type {MouseEvent} */ event) => event.detail || openOptions(),
  };
  const remove = { class: "icon-button seat-remove", "aria-label": `Remove ${name}` };
  return el(
    "li",
    { class: "row" },
    player,
    el("button", { ...remove, onclick: () => seats.remove(seat) }, icon("x")),
    el("button", handle, icon("grip-vertical")),
  );
}

/**
 * @param {Seat} seat
 * @param {number} to
 */
function move(seat, to) {
  if (to < 0 || to >= seats.list.length) return;
  seats.move(seat, to);
  focusSeat(seat, ".seat-handle");
}

/**
 * @param {Seat | undefined} seat If it is gone, the editor itself takes the focus.
 * @param {string} control
 */
function focusSeat(seat, control) {
  const found = seat && byId("seats").children[seats.list.indexOf(seat)]?.querySelector(control);
  (found instanceof HTMLElement ? found : byId("seat-editor")).focus({ preventScroll: true });
}

/**
 * Replaces only the avatars, because a row may be under a finger.
 * @param {import("../core/dom.js").Badge[] | null} reply
 */
function showBadges(reply) {
  for (const [index, badge] of (reply ?? []).entries()) {
    seats.list[index].badge = badge;
    byId("seats").children[index].querySelector(".avatar")?.replaceWith(avatar(badge));
  }
}

/** Call this after `startForms`, which restores the draft. */
export function startSeatEditor() {
  /** @type {import("./seats.js").SeatData | null} */
  const data = pageData("seat-data");
  if (!data) return;
  const form = /** @type {HTMLFormElement} */ (byId("seat-editor").closest("form"));
  seats = new Seats(form, data);
  startNewPlayer(seats);
  listen("seats", (announcement) => {
    clearFieldError();
    draw();
    fill(byId("seat-status"), announcement);
    // The control that was tapped may be gone.
    if (document.activeElement === document.body) byId("seat-editor").focus({ preventScroll: true });
  });
  draw();
  startPreview(form, data.badges_url, (name) => /^(name|renamed)\d$/.test(name), showBadges);
}
