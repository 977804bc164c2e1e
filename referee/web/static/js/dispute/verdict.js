// Asks for a verdict whenever the form changes, so there is no button to press.
//
// A verdict appears under the form. A drop's ruling also fills the screen, unless someone may still be typing.

import { button, byId, el, emit, fill, listen, onClick } from "../core/dom.js";
import { isOffline, NO_CONNECTION, request } from "../core/http.js";
import { entries, isMadeHere } from "../core/queue.js";
import { openSheets } from "../core/sheets.js";
import { formFields } from "../forms/forms.js";
import { closeRulingSheet, isRulingSheetOpen, showRulingSheet } from "./ruling-sheet.js";

const TYPING_PAUSE_MS = 600;
/** The tap that leaves a field lands within this time, and must find the page as it was. */
const BLUR_MS = 300;
/** A total of one digit from this up is complete, since hands of 60 or more are all but unheard of. */
const MIN_FINAL_DIGIT = 6;

const verdict = byId("verdict");
const bottomBar = /** @type {HTMLElement} */ (document.querySelector(".bottom-bar"));

/** The form's fields as of the latest request. */
let requested = "";
let requestCount = 0;
/** The reply, if it is a ruling on the drop as entered now. @type {DocumentFragment | null} */
let ruling = null;
/** It starts true, because someone who opens a page that is already filled in has come to change it. */
let hasShownRuling = true;
/** @type {EventTarget | null} */
let lastEdited = null;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let typingTimer;

/**
 * @param {unknown} target
 * @returns {target is HTMLInputElement}
 */
const isTotal = (target) => target instanceof HTMLInputElement && "totalFor" in target.dataset;

function mayBeTyping() {
  const field = document.activeElement;
  if (!isTotal(field)) return false;
  return field !== lastEdited || (field.value.length < 2 && Number(field.value) < MIN_FINAL_DIGIT);
}

const isScoring = () => entries().some(isMadeHere);

function showRulingWhenReady() {
  if (!ruling || hasShownRuling || mayBeTyping() || isScoring()) return;
  if (openSheets().length && !isRulingSheetOpen()) return;
  hasShownRuling = true;
  showRulingSheet(ruling);
}

/**
 * @param {HTMLFormElement} form
 * @param {number} delayMs
 */
function onChange(form, delayMs) {
  // Leaving a field changes nothing, so the tap that leaves it still finds the verdict's buttons.
  if (JSON.stringify(formFields(form)) === requested) return;
  [requested, ruling, hasShownRuling] = ["", null, false];
  requestCount++;
  verdict.inert = true;
  fill(bottomBar);
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => requestVerdict(form), delayMs);
}

/** @param {HTMLFormElement} form */
async function requestVerdict(form) {
  const [count, fields] = [++requestCount, formFields(form)];
  requested = JSON.stringify(fields);
  const url = `/dispute/${new FormData(form).get("question")}${form.dataset.query ?? ""}`;
  const reply = await request(url, { form: new URLSearchParams(fields) });
  if (count !== requestCount) return;
  [verdict.inert, ruling] = [false, null];
  fill(bottomBar);
  if (reply && !reply.refusal) return showVerdict(reply.text);
  closeRulingSheet();
  const message =
    reply?.refusal?.message ?? `${NO_CONNECTION} A ruling needs one. What you entered is still here.`;
  const retry = reply && reply.status >= 429 && button("Try again", () => requestVerdict(form));
  fill(verdict, el("div", { class: "stack" }, el("p", { class: "notice" }, message), retry));
}

/** @param {string} html */
function showVerdict(html) {
  const parts = document.createRange().createContextualFragment(html);
  const actions = parts.querySelector('[data-part="actions"]');
  fill(verdict, parts.querySelector('[data-part="body"]')?.cloneNode(true));
  fill(bottomBar, actions?.cloneNode(true));
  ruling = actions && parts;
  if (!ruling) closeRulingSheet();
  else if (isRulingSheetOpen()) showRulingSheet(ruling);
  showRulingWhenReady();
  blockSecondScore();
  if (mayBeTyping()) return;
  if (verdict.querySelector(".ruling, .notice")) verdict.scrollIntoView({ block: "nearest" });
  const sentences = [...verdict.querySelectorAll(".ruling > header > *")].map((part) => part.textContent);
  if (sentences.length) emit("announce", sentences.join("\n"));
}

/** While a score is on its way, it cannot be sent again. If it is delayed, the status bar has to be seen. */
function blockSecondScore() {
  for (const actions of document.querySelectorAll(".scoring")) actions.toggleAttribute("inert", isScoring());
  if (entries().some((entry) => isMadeHere(entry) && entry.isDelayed)) closeRulingSheet();
}

/** @param {HTMLFormElement} form */
export function startVerdict(form) {
  form.addEventListener("input", ({ target }) => {
    lastEdited = target;
    onChange(form, TYPING_PAUSE_MS);
  });
  form.addEventListener("change", ({ target }) => {
    // Safari leaves the focus in a total while a button is tapped, but the typing is over.
    if (!isTotal(target) && isTotal(document.activeElement)) document.activeElement.blur();
    onChange(form, 0);
  });
  form.addEventListener("focusout", () => setTimeout(showRulingWhenReady, BLUR_MS));
  onClick("[data-show-ruling]", () => {
    hasShownRuling = true;
    if (ruling) showRulingSheet(ruling);
  });
  onClick("[data-tap]", () => {
    hasShownRuling = true;
  });
  listen("queue", blockSecondScore);
  listen("refused", () => requestVerdict(form));
  listen("connection", () => isOffline() || ruling || requestVerdict(form));
  requestVerdict(form);
}
