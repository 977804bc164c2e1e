// The sheet that shows what the camera sees, and whether that is good enough.

import { button, el, fill, icon } from "../core/dom.js";
import { openSheet } from "../core/sheets.js";

const AIMED_AFTER_MS = 2500;
const HOW_TO_AIM =
  "Prop the phone up high, looking down at the discard pile and spreads. Nothing is recorded.";

export class AimingSheet {
  #checks = el("div", { class: "panel rows aiming-checks", role: "status" });
  #shown = "";
  /** When the view last became good. @type {number | null} */
  #goodSince = null;

  /**
   * @param {object} options
   * @param {boolean} options.isStarting If so, the sheet closes by itself once the view has stayed good.
   * @param {HTMLElement} options.actions
   * @param {() => void} options.onClose
   */
  constructor({ isStarting, actions, onClose }) {
    this.isStarting = isStarting;
    this.sheet = openSheet("Aim the camera", { onClose });
    const { dialog, body, footer, close } = this.sheet;
    dialog.classList.add("aiming");
    fill(this.#checks, checkRow("camera", "", "Starting the camera…"));
    fill(body, this.#checks, el("p", { class: "hint" }, HOW_TO_AIM), actions);
    fill(footer, button(isStarting ? "Start refereeing" : "Back to the game", close, "primary"));
  }

  /**
   * @param {string | null} hint
   * @param {string[]} passed
   */
  update(hint, passed) {
    const status = JSON.stringify([hint, passed]);
    // A screen reader would read the same status again for every frame.
    if (status !== this.#shown) {
      const rows = passed.map((check) => checkRow("circle-check", "passed", check));
      fill(this.#checks, rows, hint && checkRow("triangle-alert", "failed", hint));
    }
    this.#shown = status;
    this.#goodSince = hint ? null : (this.#goodSince ?? performance.now());
    const isAimed = this.#goodSince !== null && performance.now() - this.#goodSince > AIMED_AFTER_MS;
    if (isAimed && this.isStarting) this.sheet.close();
  }
}

/**
 * @param {string} iconName
 * @param {string} state
 * @param {string} text Its first sentence is the problem, and the rest is what to do.
 */
function checkRow(iconName, state, text) {
  const [, problem, remedy] = text.match(/^(.*?[.?]) (.*)$/) ?? ["", text, ""];
  const words = el("span", { class: "grow" }, problem, " ", remedy && el("small", {}, remedy));
  return el("p", { class: `row ${state}` }, icon(iconName), words);
}
