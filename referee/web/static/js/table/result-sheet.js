// Asks everything that a hand's result needs, on the phone, so that it works the same with no connection.

import { avatar, el, fill } from "../core/dom.js";
import { openSheet } from "../core/sheets.js";

/**
 * @typedef {object} Ending
 * @property {string} ending
 * @property {string} label
 * @property {string} phrase What follows the winner's name, such as "tonked out".
 * @property {number} points
 * @property {string} worth Empty for a plain win.
 * @property {boolean} hasDropper
 * @property {boolean} needsDropper Whether the payments depend on who dropped.
 * @property {boolean} asksWhoWasLower Whether they depend on who else tied or beat the dropper.
 */
/**
 * See referee/web/pages/table_view.py. A player is an index into `players`.
 * @typedef {object} State
 * @property {number} version
 * @property {number} hand
 * @property {"between_hands" | "playing" | "showdown" | "over"} phase
 * @property {number[]} order The seated players, clockwise.
 * @property {number} dealer
 * @property {(import("../core/dom.js").Badge & { id: string })[]} players
 * @property {number[]} points
 * @property {number | null} target
 * @property {Ending[]} endings
 * @property {boolean} hasTimer
 * @property {{ kind: string, event: string, text: string, device: string, speech: string }} lastEntry
 */
/** @typedef {{ ending: string, winners: number[], dropper?: number, also_lower?: number[], answered?: string[] }} Result */
/** @typedef {(result: Result, label: string) => unknown} OnResult */

/**
 * Asks how the player won, then closes and calls `onResult`. Returns the sheet.
 * @param {Pick<State, "players" | "order" | "endings">} state
 * @param {number} winner
 * @param {OnResult} onResult
 */
export function askResult({ players, order, endings }, winner, onResult) {
  const { name } = players[winner];
  const losers = order.filter((player) => player !== winner);
  const sheet = openSheet(`How did ${name} win?`);
  sheet.header.prepend(avatar(players[winner]));
  fill(sheet.body, el("div", { class: "answers" }, endings.map(endingButton)));
  return sheet;

  /** @param {Ending} way */
  function endingButton(way) {
    const onclick = () =>
      way.hasDropper ? askDropper(way) : finish({ ending: way.ending }, `${name} ${way.phrase}`);
    const worth = way.worth && el("small", {}, ` ${way.worth}`);
    return el("button", { class: "button", "data-ending": way.ending, onclick }, way.label, worth);
  }

  /** @param {Ending} way */
  function askDropper(way) {
    if (losers.length === 1) return askWhoWasLower(way, losers[0]);
    const skip = () => finish({ ending: way.ending, answered: ["dropper"] }, `${name} ${way.phrase}`);
    const choices = losers.map((player) => playerButton(player, () => askWhoWasLower(way, player)));
    ask("Who dropped?", el("div", { class: "answers" }, choices));
    fill(sheet.footer, !way.needsDropper && el("button", { class: "link", onclick: skip }, "Skip"));
  }

  /**
   * @param {Ending} way
   * @param {number} dropper
   */
  function askWhoWasLower({ ending, asksWhoWasLower }, dropper) {
    const [others, caught] = [losers.filter((player) => player !== dropper), players[dropper].name];
    const label = `${name} caught ${caught}`;
    if (!asksWhoWasLower || !others.length) return finish({ ending, dropper }, label);

    /** @type {Set<number>} */
    const lower = new Set();
    const score = () => finish({ ending, dropper, also_lower: [...lower], answered: ["also_lower"] }, label);
    const done = el("button", { class: "button primary", onclick: score }, "Nobody else");
    const choices = others.map((player) => {
      const choice = playerButton(player, () => {
        if (!lower.delete(player)) lower.add(player);
        choice.setAttribute("aria-pressed", String(lower.has(player)));
        done.textContent = lower.size ? "Score it" : "Nobody else";
      });
      choice.setAttribute("aria-pressed", "false");
      return choice;
    });
    ask(
      `Who else tied or beat ${caught}?`,
      el("p", {}, `${caught} pays them double too.`),
      el("div", { class: "answers" }, choices),
    );
    fill(sheet.footer, done);
  }

  /**
   * @param {number} player
   * @param {() => unknown} onclick
   */
  function playerButton(player, onclick) {
    const badge = players[player];
    return el("button", { class: "button player", onclick }, avatar(badge), el("bdi", {}, badge.name));
  }

  /**
   * @param {string} question
   * @param {Element[]} content
   */
  function ask(question, ...content) {
    const heading = /** @type {HTMLElement} */ (sheet.header.querySelector("h2"));
    sheet.header.querySelector(".avatar")?.remove();
    sheet.dialog.setAttribute("aria-label", question);
    fill(sheet.body, content);
    fill(heading, question).focus();
  }

  /**
   * @param {Omit<Result, "winners">} result
   * @param {string} label
   */
  function finish(result, label) {
    sheet.close();
    onResult({ ...result, winners: [winner] }, label);
  }
}
