// A drop's ruling, on the whole screen. It is a sheet, so that Back returns to the hands as they were entered.

import { el, fill, icon } from "../core/dom.js";
import { openSheet } from "../core/sheets.js";

/** @type {ReturnType<typeof openSheet> | null} */
let sheet = null;

export const isRulingSheetOpen = () => Boolean(sheet?.dialog.open);
export const closeRulingSheet = () => sheet?.close();

/**
 * Opens the sheet, or updates it if it is open.
 * @param {DocumentFragment} parts See templates/partials/verdict.html.
 */
export function showRulingSheet(parts) {
  if (!sheet?.dialog.open) {
    // Otherwise closing the sheet would return the focus to a total, and bring up the keyboard.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    sheet = openSheet("Ruling");
  }
  const { dialog, header, body, footer, close } = sheet;
  const part = (/** @type {string} */ name) => parts.querySelector(`[data-part="${name}"]`)?.cloneNode(true);
  const title = header.querySelector("h2");
  const subtitle = document.querySelector("#screen hgroup p")?.cloneNode(true);
  const back = el(
    "button",
    { class: "icon-button", "aria-label": "Back", onclick: close },
    icon("chevron-left"),
  );
  dialog.classList.add("full-screen");
  header.classList.add("top-bar");
  fill(header, back, el("hgroup", {}, title, subtitle), part("tools"));
  fill(body, part("body"));
  fill(footer, part("actions"));
  title?.focus();
}
