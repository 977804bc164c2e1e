// A refusal that is about one field is a sentence beside that field.

import { el } from "../dom.js";

/** @typedef {import("./fault.js").Fault} Fault */

const ROWS = ".setting, .seat-name, .hand-row, .figures, .row, .actions, fieldset";

/**
 * @param {Fault} fault
 * @param {ParentNode} within
 * @returns {boolean} Whether there is such a field to show it at.
 */
export function showAtField({ field: name, message }, within = topLayer()) {
  clearFieldFaults();
  const field = name ? within.querySelector(`[name="${CSS.escape(name)}"]`) : null;
  if (!(field instanceof HTMLElement) || field.closest("[hidden]")) return false;
  const sentence = el("p.fault", { role: "alert", id: "field-fault" }, message);
  (field.closest(ROWS) ?? field).after(sentence);
  field.closest("details")?.toggleAttribute("open", true);
  field.setAttribute("aria-invalid", "true");
  field.setAttribute("aria-describedby", sentence.id);
  field.focus({ preventScroll: true });
  sentence.scrollIntoView({ block: "center" });
  return true;
}

export function clearFieldFaults() {
  document.getElementById("field-fault")?.remove();
  for (const field of document.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
}

const topLayer = () => [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
