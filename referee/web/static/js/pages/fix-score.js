// The script of Fix the score. It shows how each typed balance is read, before the form is saved.

import { fill } from "../core/dom.js";
import { startPage } from "../core/page.js";
import { startForms } from "../forms/forms.js";
import { startPreview } from "../forms/preview.js";

/** @param {Record<string, string> | null} readings By field name. */
function showReadings(readings) {
  for (const output of document.querySelectorAll("[data-reads]"))
    fill(output, readings?.[String(output.getAttribute("data-reads"))] ?? "");
}

startForms();
const form = document.querySelector("form[data-read-url]");
if (form instanceof HTMLFormElement)
  startPreview(form, String(form.dataset.readUrl), (name) => name.startsWith("chips"), showReadings);
startPage();
