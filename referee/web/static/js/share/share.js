// Starts the buttons of macros/share.html. The rest of the code is loaded on the first tap.
//
// A browser opens its share sheet only during a tap, and loading that code can outlast one. So the tap opens
// our own sheet, with a preview, and the button there has a tap of its own.

import { onClick } from "../core/dom.js";
import { NO_CONNECTION } from "../core/http.js";
import { toast } from "../core/sheets.js";

export function startSharing() {
  onClick("[data-share]", async ({ dataset }) => {
    const sheet = await import("./sheet.js").catch(() => toast(NO_CONNECTION));
    await sheet?.openShareSheet(JSON.parse(String(dataset.share)));
  });
}
