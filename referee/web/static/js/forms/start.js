// Joins the parts that every form has.

import { listen, onClick } from "../dom.js";
import { drawCardFields, setField } from "../fields.js";
import { clearFieldFaults } from "../refusals/at-field.js";
import { showWhatApplies, untickOnChange } from "./dependent.js";
import { keepChanges } from "./keeping.js";
import { trackOwnRules } from "./own-rules.js";
import { sendForm, showNotice } from "./sending.js";
import { fieldsOf } from "./values.js";
import { askVerdict, refreshVerdict } from "./verdict.js";

/** @param {HTMLFormElement} form */
function start(form) {
  function redraw() {
    showWhatApplies(form);
    drawCardFields();
    if ("verdict" in form.dataset) refreshVerdict(form);
  }

  keepChanges(form);
  untickOnChange(form);
  trackOwnRules(form);
  form.addEventListener("change", redraw);
  form.addEventListener("reset", clearFieldFaults);
  if ("verdict" in form.dataset) {
    form.addEventListener("input", () => refreshVerdict(form, true));
    form.addEventListener("keydown", toNextTotal);
    listen("refused", () => askVerdict(form));
  }
  redraw();
}

/** @param {KeyboardEvent} event */
function toNextTotal(event) {
  const totals = [...document.querySelectorAll(".hand-row:not([hidden]) input[data-or]")];
  if (event.key !== "Enter" || !(event.target instanceof HTMLElement) || !totals.includes(event.target))
    return;
  event.preventDefault();
  const next = totals
    .slice(totals.indexOf(event.target) + 1)
    .find((total) => total.checkVisibility?.() ?? true);
  if (next instanceof HTMLElement) next.focus();
  else event.target.blur();
  document.getElementById("verdict")?.scrollIntoView({ block: "nearest" });
}

export function startForms() {
  document.addEventListener("submit", sendForm);
  document.addEventListener("input", clearFieldFaults);
  onClick("[data-fill]", ({ dataset }) => setField(String(dataset.fill), String(dataset.card)));
  showNotice();
  for (const form of document.forms) if (fieldsOf(form).length || "verdict" in form.dataset) start(form);
}
