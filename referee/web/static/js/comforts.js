// A hand as text.

import { el, onClick } from "./dom.js";
import { sheet } from "./sheets.js";

/** Plain http has no clipboard API either, so the text is selected and copied the old way. */
function share(text) {
  const { body } = sheet("The hand as text");
  const area = el("textarea", { readonly: "", rows: 12, "aria-label": "The hand as text" }, text);
  body.append(area);
  area.select();
  body.append(
    el(
      "p.hint",
      {},
      document.execCommand("copy") ? "Copied. Paste it anywhere." : "Hold the text to copy it.",
    ),
  );
}

export function startComforts() {
  onClick("[data-share]", (button) => share(button.dataset.share));
}
