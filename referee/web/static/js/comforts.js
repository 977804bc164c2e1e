// A hand as text.

import { el, onClick } from "./dom.js";
import { shareResult } from "./sharing/share.js";
import { sheet } from "./sheets.js";

/** Plain http has no clipboard API either, so the text is selected and copied the old way. */
function share(text, title = "The hand as text") {
  if (navigator.share) return navigator.share({ text }).catch(() => {}); // Closing the share sheet rejects.
  const { body } = sheet(title);
  const area = el("textarea", { readonly: "", rows: 12, "aria-label": title }, text);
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
  onClick("[data-share-result]", (button) => shareResult(JSON.parse(button.dataset.shareResult)));
  onClick("[data-share]", (button) => share(button.dataset.share, button.dataset.title));
}
