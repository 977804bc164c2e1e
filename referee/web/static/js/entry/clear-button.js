// The way to be rid of what a sheet holds, since closing it keeps that.

import { el } from "../dom.js";

/**
 * Puts Clear in a sheet's header. Call what it returns whenever the sheet is drawn.
 * @param {HTMLDialogElement} dialog
 * @param {() => void} onclick
 * @returns {(holdsSomething: boolean) => void}
 */
export function clearButton(dialog, onclick) {
  const button = el("button.tool", { onclick }, "Clear");
  dialog.querySelector("[data-close]")?.before(button);
  return (holdsSomething) => button.toggleAttribute("hidden", !holdsSomething);
}
