// Sharing a result or a ruling: by the phone's share sheet, or where there is none by a sheet of our own.

import { el, fill } from "../dom.js";
import { sheet } from "../sheets.js";
import { pictureOf } from "./picture.js";

/** @param {import("./picture.js").Shared} shared */
export function shareResult(shared) {
  const { text } = shared;
  const files = [pictureOf(shared)];
  if (navigator.canShare?.({ files })) return void navigator.share({ files, text }).catch(() => {}); // Closing it rejects.
  const { dialog, body, footer } = sheet("Share");
  const src = URL.createObjectURL(files[0]);
  dialog.addEventListener("close", () => URL.revokeObjectURL(src));
  const area = Object.assign(document.createElement("textarea"), {
    value: text,
    readOnly: true,
    rows: 4,
    ariaLabel: "As text",
  });
  const copy = () => {
    area.select();
    // Plain http has no clipboard API.
    const copied = el(
      "p.hint",
      { role: "status" },
      document.execCommand("copy") ? "Copied." : "Hold the text to copy it.",
    );
    area.after(copied);
  };
  fill(body, el("img.shared", { src, alt: shared.headline }), area);
  fill(
    footer,
    el("button", { onclick: copy }, "Copy the text"),
    el("a.button.primary", { href: src, download: files[0].name }, "Save the picture"),
  );
}
