// The seats being edited. They are stored in the form's hidden fields, so that its draft includes them.
// Each change emits "seats", with a sentence for screen readers.

import { emit } from "../core/dom.js";
import { fieldsOf, notifyChange, setValues, valuesOf } from "../forms/fields.js";

/**
 * See `SeatEditor` in referee/web/pages/seats_form.py.
 * @typedef {object} SeatData
 * @property {import("../core/dom.js").Badge[]} seated
 * @property {number} dealer
 * @property {string[]} known
 * @property {string} badges_url
 * @property {number[]} players
 * @property {boolean} can_rename
 * @property {boolean} can_clear
 * @property {number} max_seats
 * @property {number} max_name_length
 */

/**
 * @typedef {object} Seat
 * @property {string} name
 * @property {number} [player] Set for someone already in the game.
 * @property {import("../core/dom.js").Badge} [badge] As the server last gave it.
 */

/** @param {Seat} seat */
export const badgeOf = ({ name, badge }) => badge ?? { name, initial: [...name][0], color: -1 };

/** @param {string} name */
export const tidyName = (name) => name.trim().replace(/\s+/g, " ");

/**
 * @param {string} one
 * @param {string} other
 */
export const isSameName = (one, other) => one.toLowerCase() === other.toLowerCase();

export class Seats {
  /**
   * @param {HTMLFormElement} form
   * @param {SeatData} data
   */
  constructor(form, data) {
    this.form = form;
    this.data = data;
    const values = valuesOf(fieldsOf(form));
    /** @type {Seat[]} */
    this.list = [];
    for (let row = 0; row < data.max_seats; row++) {
      const [[name], [renamed]] = [values[`name${row}`], values[`renamed${row}`]];
      const badge = data.seated.find((each) => isSameName(each.name, name));
      if (name) this.list.push({ name, player: renamed ? Number(renamed) : this.playerNamed(name), badge });
    }
    this.isDealerChosen = values.dealer[0] !== "";
    /** @type {Seat | undefined} */
    this.dealer = this.isDealerChosen
      ? this.list[Number(values.dealer[0])]
      : this.list.find(({ player }) => player === data.players[data.dealer]);
  }

  get isFull() {
    return this.list.length >= this.data.max_seats;
  }

  /** @param {string} name */
  find(name) {
    return this.list.find((seat) => isSameName(seat.name, name));
  }

  /** @param {string} name */
  playerNamed(name) {
    return this.data.players[this.data.seated.findIndex((badge) => badge.name === name)];
  }

  /**
   * Returns false for someone who has a seat, even under a corrected name.
   * @param {string} name
   */
  canAdd(name) {
    const player = this.playerNamed(name);
    return !this.find(name) && (player === undefined || this.list.every((seat) => seat.player !== player));
  }

  /** @param {string} name */
  add(name) {
    this.list.push({ name, player: this.playerNamed(name) });
    this.dealer ??= this.list[0];
    this.#store(`${name} is in seat ${this.list.length}.`);
  }

  /** @param {Seat} seat */
  remove(seat) {
    const index = this.list.indexOf(seat);
    this.list.splice(index, 1);
    if (seat === this.dealer) [this.dealer, this.isDealerChosen] = [this.list[index] ?? this.list[0], true];
    this.#store(`${seat.name} was removed.`);
  }

  clear() {
    [this.list, this.dealer, this.isDealerChosen] = [[], undefined, true];
    this.#store("The seats are empty.");
  }

  /**
   * @param {Seat} seat
   * @param {number} to
   */
  move(seat, to) {
    this.list.splice(to, 0, ...this.list.splice(this.list.indexOf(seat), 1));
    this.#store(`${seat.name} is in seat ${to + 1}.`);
  }

  /**
   * @param {Seat} seat
   * @param {string} name
   */
  rename(seat, name) {
    seat.name = name;
    this.#store(`The name is now ${name}.`);
  }

  /** @param {Seat} seat */
  setDealer(seat) {
    [this.dealer, this.isDealerChosen] = [seat, true];
    this.#store(`${seat.name} deals.`);
  }

  /** @param {string} announcement */
  #store(announcement) {
    const dealer = this.dealer ? this.list.indexOf(this.dealer) : 0;
    /** @type {import("../forms/fields.js").Values} */
    const values = { dealer: [this.isDealerChosen ? String(dealer) : ""] };
    for (let row = 0; row < this.data.max_seats; row++) {
      const { name = "", player } = this.list[row] ?? {};
      values[`name${row}`] = [name];
      values[`renamed${row}`] = [
        player === undefined || player === this.playerNamed(name) ? "" : String(player),
      ];
    }
    setValues(this.form, values);
    notifyChange(this.form);
    emit("seats", announcement);
  }
}
