// The seat editor's sheets: who deals, what can be done with one seat, and fixing a name.

import { avatar, button, el, fill, icon } from "../core/dom.js";
import { showFieldError } from "../core/prompts.js";
import { openSheet } from "../core/sheets.js";
import { onEnter } from "../forms/fields.js";
import { badgeOf, tidyName } from "./seats.js";

/** @typedef {import("./seats.js").Seat} Seat */
/** @typedef {import("./seats.js").Seats} Seats */

/**
 * @param {Seats} seats
 * @param {() => unknown} onClose
 */
export function openDealers(seats, onClose) {
  const { body, close } = openSheet("Who deals?", { onClose });
  const option = (/** @type {Seat} */ seat) => {
    const onclick = () => {
      close();
      seats.setDealer(seat);
    };
    return el(
      "button",
      { class: "row", "aria-pressed": seat === seats.dealer, onclick },
      avatar(badgeOf(seat)),
      el("bdi", { class: "grow" }, seat.name),
      seat === seats.dealer && icon("check"),
    );
  };
  fill(body, el("div", { class: "panel rows" }, seats.list.map(option)));
}

/**
 * @param {Seats} seats
 * @param {Seat} seat
 * @param {() => unknown} onClose
 */
export function openSeat(seats, seat, onClose) {
  const { body, close } = openSheet(seat.name, { onClose });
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
      seat !== seats.dealer && option("check", "Make dealer", () => seats.setDealer(seat)),
      index > 0 && option("arrow-up", "Move up", () => seats.move(seat, index - 1)),
      index < seats.list.length - 1 && option("arrow-down", "Move down", () => seats.move(seat, index + 1)),
      canRename && option("pencil", "Fix the name", () => openRename(seats, seat)),
      option("x", "Remove", () => seats.remove(seat)),
    ),
  );
}

/**
 * @param {Seats} seats
 * @param {Seat} seat
 */
function openRename(seats, seat) {
  const { body, footer, close } = openSheet("Fix the name");
  const field = el("input", {
    name: "fixed_name",
    value: seat.name,
    maxlength: seats.data.max_name_length,
    "aria-label": "Name",
    autocapitalize: "words",
    autocomplete: "off",
  });
  const save = () => {
    const name = tidyName(field.value);
    const isTaken = (seats.find(name) ?? seat) !== seat;
    const problem = !name ? "Type a name." : isTaken ? `${name} is already playing.` : "";
    if (problem) return showFieldError({ field: field.name, message: problem });
    close();
    seats.rename(seat, name);
  };
  onEnter(field, save);
  fill(body, field, seat.player !== undefined && el("p", { class: "hint" }, "It changes in past games too."));
  fill(footer, button("Done", save, "primary"));
  field.focus();
  field.select();
}
