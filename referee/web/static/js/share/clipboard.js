// Copies text. Plain http has no clipboard API, so this uses the older command, which works everywhere.

import { el, fill } from "../core/dom.js";
import { openSheet, openSheets, toast } from "../core/sheets.js";

/**
 * Call this during a tap. If the browser refuses, the text is shown for the user to copy.
 * @param {string} text
 */
export function copyText(text) {
  const focused = document.activeElement;
  const area = el("textarea", { class: "visually-hidden", readonly: "", "aria-label": "Text to copy" }, text);
  (openSheets().at(-1) ?? document.body).append(area); // Nothing behind a sheet can be selected.
  area.focus({ preventScroll: true });
  area.setSelectionRange(0, text.length);
  const isCopied = document.execCommand("copy");
  area.remove();
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  if (isCopied) return toast("Copied.");
  Object.assign(area, { className: "", rows: 8 });
  fill(openSheet("Copy text").body, el("p", {}, "Press and hold the text to copy it."), area);
}
