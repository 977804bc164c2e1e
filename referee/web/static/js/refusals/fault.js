// The one way from a refusal to the table: a sentence at its field, or else a sheet with the ways on.

import { el, go } from "../dom.js";
import { sheet } from "../sheets.js";
import { showAtField } from "./at-field.js";

/** @typedef {{ label: string, tap: object, overrules: boolean }} WayOn */
/** @typedef {{ ways?: WayOn[], is_question?: boolean, decline?: string | null }} Objection */
/**
 * `PageError` in referee/web/errors.py says what each field means.
 * @typedef {object} Fault
 * @property {string} code
 * @property {string} message
 * @property {Objection} [objection]
 * @property {string | null} [field]
 * @property {number | null} [version]
 * @property {string | null} [moves_page]
 */

/**
 * @param {Fault} fault
 * @param {{ take: (way: WayOn) => void, back: string, within?: ParentNode }} options
 */
export function showFault(fault, { take, back, within }) {
  const { ways = [], is_question: isQuestion, decline } = fault.objection ?? {};
  if (!ways.length && showAtField(fault, within)) return;
  const { body, footer, close } = sheet(isQuestion ? "One question" : "Not entered");

  /**
   * @param {string} label
   * @param {boolean} isProminent
   * @param {() => void} [then]
   */
  function button(label, isProminent, then) {
    const onclick = () => {
      close();
      then?.();
    };
    return el(isProminent ? "button.primary" : "button", { onclick }, label);
  }

  // The obedient choice is the prominent one. Between the answers to a question, the referee has no view.
  const obedient = ways.find((way) => !way.overrules);
  body.append(
    el("p.objection", { role: "alert" }, fault.message),
    ...ways.map((way) => button(way.label, way === obedient && !isQuestion, () => take(way))),
  );
  const movesPage = fault.moves_page;
  if (movesPage && movesPage.split("?")[0] !== location.pathname) {
    body.append(button("Mend this hand's moves", false, () => go(movesPage)));
  }
  footer.append(button(decline ?? (isQuestion ? "Back" : back), !obedient));
}
