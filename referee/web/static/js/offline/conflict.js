// Another phone scored while this one had no signal, or its hands cannot be entered. The table chooses.

import { el, fill } from "../dom.js";
import { sheet as openSheet } from "../sheets.js";
import { change, inWords, rematchOf } from "./queue.js";

/** @typedef {import("./queue.js").Sheet} Sheet */
/** @typedef {import("./handing-in.js").Decision} Decision */

/**
 * @param {Sheet[]} run
 * @param {import("./handing-in.js").Conflict} conflict
 * @param {(decision?: Decision) => void} decided
 */
export function showConflict([sheet, ...later], { theirs = [], problem, is_over: isOver, version }, decided) {
  const { body, footer, close } = openSheet(problem ? "Not sent yet" : "Two phones kept the score");
  body.toggleAttribute("data-outlasts-hand", true);
  const isAlike = sheet.hands.map((hand, place) => theirs[place] === inWords(sheet, hand));
  const which = el(
    "p.hint",
    {},
    `The match of ${sheet.seats.map(({ name }) => name).join(", ")}, from hand ${sheet.hand}.`,
    later.length > 0 && " The rematch on this phone is sent after it.",
  );
  const boxes = isAlike.map((alike) =>
    Object.assign(document.createElement("input"), { type: "checkbox", checked: !alike }),
  );
  const ticked = () => sheet.hands.filter((_, place) => boxes[place].checked);

  /**
   * @param {string} label
   * @param {(run: Sheet[], stored: Sheet) => void} how
   * @param {Decision["theirs"]} [about]
   */
  function way(label, how, about) {
    const onclick = () => {
      change(sheet, how);
      close();
      decided(about && { theirs: about, decided_at: version });
    };
    return el("button", { onclick }, label);
  }

  /** @param {import("./queue.js").Hand[]} kept */
  const keeping = (kept) => (/** @type {Sheet[]} */ _, /** @type {Sheet} */ stored) => {
    const isDropped = (/** @type {{ id: string }} */ { id }) =>
      sheet.hands.some((hand) => hand.id === id) && !kept.some((hand) => hand.id === id);
    stored.withdrawn.push(...stored.hands.filter(isDropped).map(({ id }) => id));
    stored.hands = stored.hands.filter((hand) => !isDropped(hand));
  };
  const keepingTicked = (/** @type {Sheet[]} */ run, /** @type {Sheet} */ stored) =>
    keeping(ticked())(run, stored);

  const mine = sheet.hands.map((hand, place) =>
    el("label.check", {}, boxes[place], inWords(sheet, hand), isAlike[place] && ", the same as theirs?"),
  );
  if (!problem) {
    fill(
      body,
      which,
      el("h3", {}, "Scored on another phone"),
      el(
        "ol",
        { start: sheet.hand },
        theirs.map((words) => el("li", {}, words)),
      ),
      el("h3", {}, "Scored on this phone"),
      mine,
      way("Keep theirs, and add the ticked", keepingTicked, "keep"),
      way("Keep only theirs", keeping([]), "keep"),
      way("Keep only this phone's", keeping(sheet.hands), "undo"),
    );
  } else {
    fill(
      body,
      el("p.objection", { role: "alert" }, problem),
      which,
      el("h3", {}, "Still on this phone"),
      mine,
      isOver
        ? way("Count the ticked in a new match", (run, stored) => {
            run.splice(1, 0, rematchOf(stored, ticked()));
            keeping([])(run, stored);
          })
        : way("Try again with the ticked", keepingTicked),
      way(mine.length ? "Throw these away" : "Throw away the rematch and its hands", (run, stored) => {
        if (!mine.length) run.length = 0;
        keeping([])(run, stored);
        if (version === undefined) stored.withdrawn = []; // The server refuses this match altogether.
      }),
    );
  }
  footer.append(el("button", { onclick: close }, "Decide later"));
}
