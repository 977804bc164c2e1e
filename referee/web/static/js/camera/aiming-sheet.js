// The sheet that shows what the camera sees, whether that is good enough, and where everyone sits.

import { avatar, button, el, fill, icon, pageData } from "../core/dom.js";
import { openSheet } from "../core/sheets.js";
import { SeatMarkers } from "./seat-markers.js";

/** @typedef {import("./seat-markers.js").Seats} Seats */
/** @typedef {{ state: "passed" | "failed" | "waiting", message: string }} Check */
/** @typedef {{ x: number, y: number, width: number, height: number, is_read: boolean }} Outline */
/** See referee/matches/camera_view.py. @typedef {{ outlines: Outline[], seats: Seats, checks: Check[] }} View */

const CHECK_ICONS = { passed: "circle-check", failed: "triangle-alert", waiting: "ellipsis" };
const HOW_TO_SEAT = "Drag a letter to where that player sits, or tap it and then the spot.";

export class AimingSheet {
  #outlines = el("div", { class: "outlines" });
  #checks = el("div", { class: "panel rows aiming-checks", role: "status" });
  #seatHint = el("small", { role: "status" }, HOW_TO_SEAT);
  #shownChecks = "";
  #markers;
  #fetchView;
  #isFetching = false;

  /**
   * @param {object} options
   * @param {import("./capture.js").VideoCapture} options.capture
   * @param {boolean} options.isStarting
   * @param {HTMLElement} options.actions
   * @param {(seats: Seats | null) => Promise<View | null>} options.fetchView
   * @param {() => void} options.onStop
   * @param {(seats: Seats | null) => void} options.onClose Gets the seats if the user moved any.
   */
  constructor({ capture, isStarting, actions, fetchView, onStop, onClose }) {
    this.#fetchView = fetchView;
    /** @type {import("../table/result-sheet.js").State} */
    const { players, order } = pageData("state");
    const image = el("div", { class: "aiming-image" }, this.#outlines);
    this.#markers = new SeatMarkers(players, image, (picked) => {
      fill(this.#seatHint, picked ? `Now tap where ${picked} sits.` : HOW_TO_SEAT);
      this.refresh();
    });
    const stage = el("div", { class: "aiming-stage" }, image, this.#markers.element);
    const { video } = capture;
    video.onresize = () => stage.style.setProperty("--aspect", String(capture.aspectRatio));
    stage.style.setProperty("--aspect", String(capture.aspectRatio));

    this.sheet = openSheet("Aim the camera", { onClose: () => onClose(this.#markers.chosen) });
    const { dialog, header, body, footer, close } = this.sheet;
    const names = order.map((player) =>
      el("li", {}, avatar(players[player]), el("bdi", { class: "truncate" }, players[player].name)),
    );
    const seating = el(
      "div",
      { class: "panel aiming-seats" },
      el("p", {}, "Is everyone in the right seat? ", this.#seatHint),
      el("ul", { class: "cluster" }, names),
    );
    const words = [this.#checks, seating, actions, el("p", { class: "hint" }, "The video is never saved.")];
    const stop = el("button", { class: "link", "aria-label": "Stop the camera", onclick: onStop }, "Stop");
    header.lastChild?.before(stop);
    dialog.classList.add("aiming");
    fill(body, stage, el("div", { class: "stack aiming-words" }, words));
    fill(footer, button(isStarting ? "Start refereeing" : "Back to the game", close, "primary"));
    this.#showChecks([{ state: "waiting", message: "Starting the camera…" }]);
    capture.showIn(image);
  }

  /** Shows what the server makes of the latest frame. */
  async refresh() {
    if (this.#isFetching) return;
    this.#isFetching = true;
    const view = await this.#fetchView(this.#markers.chosen);
    this.#isFetching = false;
    if (!view) return;
    fill(this.#outlines, view.outlines.map(outline));
    this.#markers.suggest(view.seats);
    this.#showChecks(view.checks);
  }

  /** Closing it would place seats that the user may be halfway through moving. */
  closeIfUnused() {
    if (!this.#markers.chosen) this.sheet.close();
  }

  /** @param {string} message Why no frames reach the server. */
  showProblem(message) {
    fill(this.#outlines);
    this.#showChecks([{ state: "failed", message }]);
  }

  /** @param {Check[]} checks */
  #showChecks(checks) {
    // A screen reader would read the same checks again for every frame.
    if (JSON.stringify(checks) !== this.#shownChecks) fill(this.#checks, checks.map(checkRow));
    this.#shownChecks = JSON.stringify(checks);
  }
}

/** @param {Check} check Its message's first sentence is the problem, and the rest is what to do. */
function checkRow({ state, message }) {
  const [, problem, remedy] = message.match(/^(.*)[.] (.*)$/) ?? ["", message, ""];
  const words = el("span", { class: "grow" }, problem, " ", remedy && el("small", {}, remedy));
  return el("p", { class: `row ${state}` }, icon(CHECK_ICONS[state]), words);
}

/** @param {Outline} cards */
function outline({ x, y, width, height, is_read }) {
  const [left, top, across, down] = [x, y, width, height].map((fraction) => `${100 * fraction}%`);
  return el("i", { class: is_read ? "read" : "unread", style: { left, top, width: across, height: down } });
}
