// The pages under Settings.

import { onClick } from "../core/dom.js";
import { startPage } from "../core/page.js";
import { showMessage } from "../core/sheets.js";
import { prefers, setPreference } from "../core/storage.js";
import { startForms } from "../forms/forms.js";
import { copyText } from "../share/clipboard.js";

for (const input of document.querySelectorAll("input")) {
  const name = /** @type {import("../core/storage.js").Preference | undefined} */ (input.dataset.preference);
  if (!name) continue;
  input.checked = prefers(name);
  input.addEventListener("change", () => {
    if (setPreference(name, input.checked)) return;
    input.checked = prefers(name);
    showMessage("That wasn't saved", "This browser's storage is full or turned off.");
  });
}

onClick("[data-share-text]", ({ dataset: { shareText: text = "" } }) => {
  if (navigator.share)
    navigator.share({ text }).catch(() => {}); // Closing the share sheet rejects.
  else copyText(text);
});

startForms();
startPage();
