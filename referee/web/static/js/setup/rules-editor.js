// The house rules fields of macros/house_rules.html: choosing rules by name, and saying what they come to.

import { button, fill, listen, onClick } from "../core/dom.js";
import { openSheet } from "../core/sheets.js";
import { fieldsOf, notifyChange, setValues, valuesOf } from "../forms/fields.js";
import { startPreview } from "../forms/preview.js";

/** @typedef {{ book: string, name: string, summary: string, amount: string }} Description */

const NOT_RULES = /name|dealer|replace_book/;
/** What to say when the server cannot be asked, so that an old description is never left standing. */
const UNKNOWN = { book: "", name: "Your rules", summary: "", amount: "" };

/** The choice of stake that was just made, until its description arrives. @type {Element | null} */
let newChoice = null;

/** @param {Description} description */
function showDescription(description) {
  for (const [key, text] of Object.entries(description)) {
    for (const element of document.querySelectorAll(`[data-describes="${key}"]`)) fill(element, text);
  }
  markBook(description.book);
  if (newChoice) scrollToRules(); // The description may have grown by a line.
  newChoice = null;
}

/** @param {string} name The rules that the fields match, or "" if they match none and so can be saved. */
function markBook(name) {
  for (const book of document.querySelectorAll("[data-book]")) {
    book.setAttribute("aria-pressed", String(book.getAttribute("data-book") === name));
  }
  document.getElementById("save-rules")?.toggleAttribute("hidden", name !== "");
}

/** @param {HTMLFormElement} form */
function showTarget(form) {
  const [label, { target }] = [document.getElementById("wins-label"), valuesOf(fieldsOf(form))];
  if (label) fill(label, target[0] ? `First to ${target[0]}` : "Wins");
}

/**
 * Lends the fields to a sheet. They stay in their form, so closing it in any way keeps the answers.
 * @param {HTMLElement} fields
 * @param {Element} home
 */
function openInSheet(fields, home) {
  const { body, footer, close } = openSheet("House rules", { onClose: () => home.append(fields) });
  body.append(fields);
  fill(footer, button("Done", close, "primary"));
}

/**
 * A stake's questions would otherwise push the house rules off a small screen.
 * @param {Event} event
 */
function keepRulesInView({ target }) {
  if (!(target instanceof HTMLInputElement) || target.name !== "playing_for") return;
  newChoice = target.closest("fieldset");
  scrollToRules();
}

function scrollToRules() {
  for (const part of [document.getElementById("open-rules"), newChoice])
    part?.scrollIntoView({ block: "nearest" });
}

/** Call this after `startForms` and before `startPage`. */
export function startRulesEditor() {
  const fields = document.getElementById("rules-fields");
  if (!fields) return;
  const form = /** @type {HTMLFormElement} */ (document.getElementById(String(fields.dataset.form)));
  const isRule = (/** @type {string} */ name) => !NOT_RULES.test(name);
  startPreview(form, String(fields.dataset.describeUrl), isRule, (reply) =>
    showDescription(reply ?? UNKNOWN),
  );
  showTarget(form);
  form.addEventListener("change", () => showTarget(form));
  onClick("[data-book]", ({ dataset }) => {
    const values = Object.entries(JSON.parse(String(dataset.values)));
    setValues(form, Object.fromEntries(values.map(([name, value]) => [name, [value]])));
    markBook(String(dataset.book));
    notifyChange(form);
  });

  const home = fields.closest(".sheet-fields");
  if (!home) return;
  // An event in the sheet does not bubble to the form.
  for (const type of ["input", "change"]) {
    fields.addEventListener(type, () => form.contains(fields) || notifyChange(form));
  }
  form.addEventListener("change", keepRulesInView);
  onClick("#open-rules", () => openInSheet(fields, home));
  listen("refused", ({ refusal }) => {
    if (home.querySelector(`[name="${CSS.escape(refusal.field ?? "")}"]`)) openInSheet(fields, home);
  });
  if (location.hash === "#rules") {
    history.replaceState(history.state, "", location.pathname + location.search);
    openInSheet(fields, home);
  }
}
