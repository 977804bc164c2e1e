// Each player's initial on the camera's image. It moves by a drag, by two taps, or by the arrow keys.

import { avatar, el, fill } from "../core/dom.js";

/** A place in fractions of the image's width and height. It may be beside the image. @typedef {[number, number]} Point */
/** By player. @typedef {Record<number, Point>} Seats */

const MIN_DRAG_PX = 8;
const KEY_STEP_PX = 16;
/** @type {Record<string, Point>} */
const KEY_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class SeatMarkers {
  element = el("div", { class: "seat-markers", role: "group", "aria-label": "Where everyone sits" });
  /** @type {Seats} */
  #seats = {};
  /** @type {Map<number, HTMLElement>} */
  #markers = new Map();
  /** The player whose initial was tapped, and goes wherever the next tap is. @type {number | null} */
  #picked = null;
  #isTouched = false;
  #wasMoved = false;

  /**
   * @param {import("../core/dom.js").Badge[]} players
   * @param {Element} image
   * @param {(picked: string | null) => void} onChange Gets the name of the player who waits for a second tap.
   */
  constructor(players, image, onChange) {
    this.players = players;
    this.image = image;
    this.onChange = onChange;
    this.element.addEventListener("click", ({ target, clientX, clientY }) => {
      if (target === this.element && this.#picked !== null) this.#drop(this.#picked, clientX, clientY);
    });
  }

  /** The seats once the user has moved one. Until then they are only a guess. */
  get chosen() {
    return this.#wasMoved ? this.#seats : null;
  }

  /**
   * Shows the server's seats, unless the user has taken over.
   * @param {Seats} seats
   */
  suggest(seats) {
    if (this.#isTouched) return;
    const players = Object.keys(seats).map(Number);
    if (String(players) !== String([...this.#markers.keys()])) {
      this.#markers = new Map(players.map((player) => [player, this.#createMarker(player)]));
      fill(this.element, [...this.#markers.values()]);
    }
    for (const player of players) this.#place(player, seats[player]);
  }

  /** @param {number} player */
  #createMarker(player) {
    const marker = el(
      "button",
      { class: "seat-marker", "aria-pressed": false },
      avatar(this.players[player]),
    );
    let isDragging = false;
    marker.addEventListener("pointerdown", (start) => {
      if (start.button !== 0) return;
      const [seat, listeners] = [this.#seats[player], new AbortController()];
      const options = { signal: listeners.signal };
      /** @param {PointerEvent} event */
      const slide = ({ clientX, clientY }) => {
        isDragging ||= Math.hypot(clientX - start.clientX, clientY - start.clientY) > MIN_DRAG_PX;
        if (isDragging) this.#place(player, this.#pointAt(clientX, clientY));
      };
      /** @param {PointerEvent} event */
      const finish = ({ type, clientX, clientY }) => {
        listeners.abort();
        this.#place(player, seat);
        if (isDragging && type === "pointerup") this.#drop(player, clientX, clientY);
      };
      [isDragging, this.#isTouched] = [false, true];
      marker.setPointerCapture(start.pointerId);
      marker.addEventListener("pointermove", slide, options);
      marker.addEventListener("pointerup", finish, options);
      marker.addEventListener("pointercancel", finish, options);
    });
    // Chrome takes a quick drag for a fling, and then the next tap for stopping it.
    marker.addEventListener("touchmove", (event) => event.preventDefault());
    // A mouse's drag ends in a click. A click from the keyboard has no `detail`.
    marker.addEventListener("click", ({ detail }) => (isDragging && detail) || this.#tap(player));
    marker.addEventListener("keydown", (event) => this.#nudge(player, event));
    return marker;
  }

  /** @param {number} player */
  #tap(player) {
    if (this.#picked === null) this.#update(player);
    else if (this.#picked === player) this.#update(null);
    else this.#drop(this.#picked, ...this.#centerOf(player));
  }

  /**
   * @param {number} player
   * @param {KeyboardEvent} event
   */
  #nudge(player, event) {
    if (!(event.key in KEY_DIRECTIONS)) return;
    event.preventDefault();
    const [[x, y], [right, down]] = [this.#centerOf(player), KEY_DIRECTIONS[event.key]];
    this.#place(player, this.#pointAt(x + right * KEY_STEP_PX, y + down * KEY_STEP_PX));
    this.#wasMoved = true;
    this.#update(null);
  }

  /**
   * Moves the player to this point of the screen. Anyone who is there trades places with them.
   * @param {number} player
   * @param {number} x
   * @param {number} y
   */
  #drop(player, x, y) {
    const others = [...this.#markers].filter(([other]) => other !== player);
    const [taken] = others.find(([, marker]) => document.elementsFromPoint(x, y).includes(marker)) ?? [];
    const seat = this.#seats[player];
    this.#place(player, taken === undefined ? this.#pointAt(x, y) : this.#seats[taken]);
    if (taken !== undefined) this.#place(taken, seat);
    this.#wasMoved = true;
    this.#update(null);
  }

  /** @param {number | null} picked */
  #update(picked) {
    [this.#picked, this.#isTouched] = [picked, true];
    for (const [player, marker] of this.#markers) marker.ariaPressed = String(player === picked);
    this.onChange(picked === null ? null : this.players[picked].name);
  }

  /**
   * @param {number} player
   * @param {Point} point
   */
  #place(player, point) {
    const [marker, [x, y]] = [this.#marker(player), point];
    this.#seats[player] = point;
    marker.style.setProperty("--x", String(x));
    marker.style.setProperty("--y", String(y));
    const side = [y < 1 / 3 && "top", y > 2 / 3 && "bottom", x < 1 / 3 && "left", x > 2 / 3 && "right"];
    marker.ariaLabel = `${this.players[player].name}, ${side.filter(Boolean).join(" ") || "middle"}`;
  }

  /** @param {number} player */
  #marker(player) {
    return /** @type {HTMLElement} */ (this.#markers.get(player));
  }

  /**
   * @param {number} player
   * @returns {[number, number]}
   */
  #centerOf(player) {
    const { left, top, width, height } = this.#marker(player).getBoundingClientRect();
    return [left + width / 2, top + height / 2];
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Point}
   */
  #pointAt(x, y) {
    const [area, image] = [this.element.getBoundingClientRect(), this.image.getBoundingClientRect()];
    return [
      (Math.max(area.left, Math.min(x, area.right)) - image.left) / image.width,
      (Math.max(area.top, Math.min(y, area.bottom)) - image.top) / image.height,
    ];
  }
}
