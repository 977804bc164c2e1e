// Connects the `hands_photo_buttons` and `hands_photo_draft` macros to the sheet for one photo of all hands.

import { listen, onClick } from "../core/dom.js";
import { draft } from "../core/drafts.js";
import { GroupSheet } from "./group-sheet.js";
import { takeFile } from "./photo.js";

const HANDS_DRAFT = "photo of hands";

/** @typedef {Pick<import("./group-sheet.js").GroupSheetOptions, "players" | "onConfirm" | "url" | "basis">} Options */

/** @param {() => Options} getOptions Called whenever the sheet opens. `onConfirm` reads `sheet.hands`. */
export function startHandsPhoto(getOptions) {
  function showDraftButton() {
    const button = document.querySelector("[data-hands-photo-draft]");
    button?.toggleAttribute("hidden", !draft(HANDS_DRAFT, getOptions().basis).read());
  }
  const open = () =>
    new GroupSheet({
      title: "Whose cards are these?",
      confirmLabel: "Confirm the hands",
      draftName: HANDS_DRAFT,
      onClose: showDraftButton,
      ...getOptions(),
    });

  document.addEventListener("change", ({ target }) => {
    const file = target instanceof HTMLInputElement && "handsPhoto" in target.dataset && takeFile(target);
    if (file) open().read(file);
  });
  onClick("[data-hands-photo-draft]", open);
  listen("screen", showDraftButton);
  showDraftButton();
}
