// The sheet that previews a shared picture, and sends it or its text.

import { button, el, fill } from "../core/dom.js";
import { openSheet, openSheets, toast } from "../core/sheets.js";
import { copyText } from "./clipboard.js";
import { drawPicture } from "./picture.js";

const TITLE = "Share";

/** @param {import("./picture.js").Shared} shared */
export async function openShareSheet(shared) {
  const file = await drawPicture(shared);
  const src = URL.createObjectURL(file);
  const style = { borderRadius: "var(--radius)", maxHeight: "calc(100dvh - 10rem)", alignSelf: "center" };
  const picture = el("img", { src, alt: shared.text, style });
  await picture.decode(); // Until then it has no height, and the sheet would jump.
  const isSecondTap = openSheets().some((dialog) => dialog.ariaLabel === TITLE);
  if (isSecondTap) return URL.revokeObjectURL(src);
  const { body, footer } = openSheet(TITLE, { persistent: true, onClose: () => URL.revokeObjectURL(src) });
  fill(body, picture);
  fill(
    footer,
    button("Copy text", () => copyText(shared.text)),
    sendButton(file) ?? el("a", { class: "button primary", href: src, download: file.name }, "Save picture"),
  );
}

/**
 * Returns null where there is no share sheet, as on plain http.
 * @param {File} file
 */
function sendButton(file) {
  const data = { files: [file] }; // With text as well, an iPhone can drop the file.
  if (!navigator.canShare?.(data)) return null;
  const send = () =>
    navigator.share(data).catch((error) => {
      if (error.name !== "AbortError") toast("That didn't send. Press and hold the picture to save it.");
    });
  return button("Send picture", send, "primary");
}
