// Joins the parts that every form has.

import { listen, onClick } from "../dom.js";
import { drawCardFields, setField } from "../fields.js";
import { clearFieldFaults } from "../refusals/at-field.js";
import { showWhatApplies, untickOnChange } from "./dependent.js";
import { keepChanges } from "./keeping.js";
import { trackOwnRules } from "./own-rules.js";
import { sendForm, showNotice } from "./sending.js";
import { fieldsOf } from "./values.js";
import { askVerdict } from "./verdict.js";

/** @param {HTMLFormElement} form */
function start(form) {
  function redraw() {
    showWhatApplies(form);
    drawCardFields();
    if ("verdict" in form.dataset) askVerdict(form);
  }

  keepChanges(form);
  untickOnChange(form);
  trackOwnRules(form);
  form.addEventListener("change", redraw);
  form.addEventListener("reset", clearFieldFaults);
  if ("verdict" in form.dataset) {
    form.addEventListener("change", clearFieldFaults);
    listen("refused", redraw);
  }
  redraw();
}

export function startForms() {
  document.addEventListener("submit", sendForm);
  document.addEventListener("input", clearFieldFaults);
  onClick("[data-fill]", ({ dataset }) => setField(String(dataset.fill), String(dataset.card)));
  showNotice();
  for (const form of document.forms) if (fieldsOf(form).length) start(form);
}
