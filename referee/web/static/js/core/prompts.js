// Shows the server's refusal or question: beside the field that it names, or else in a sheet with its options.

import { button, el, fill } from "./dom.js";
import { NO_CONNECTION } from "./http.js";
import {
  discard,
  enqueue,
  entries,
  flush,
  isRecoverable,
  loadOfflineModule,
  remove,
  retry,
} from "./queue.js";
import { closeSheets, navigate, openSheet, openSheets, toast } from "./sheets.js";

/** @typedef {import("./http.js").Refusal} Refusal */
/** @typedef {import("./queue.js").Entry} Entry */

const FIELD_CONTAINERS = ".field, .row, .segments, .cluster";

/**
 * @param {Refusal} refusal
 * @param {Entry} [entry] What was refused. If it is still queued, the user may try again or discard it.
 */
export function showRefusal(refusal, entry) {
  const {
    title,
    message = refusal.message,
    options = [],
    is_question: isQuestion,
    decline,
  } = refusal.prompt ?? {};
  const queued = entries().find(({ id }) => id === entry?.id);
  if (queued?.sync && !queued.sync.isRematch && !isRecoverable(refusal)) return void showConflict(queued);
  if (!options.length && !queued && showFieldError(refusal)) return;
  if (decline) closeSheets();
  const { dialog, body, footer, close } = openSheet(title || "That didn't work", { persistent: true });
  if (!queued && refusal.version != null) dialog.dataset.askedAt = String(refusal.version);

  /**
   * @param {string} label
   * @param {() => unknown} action
   * @param {boolean} isPrimary
   */
  function choice(label, action, isPrimary = false) {
    const choose = () => {
      close();
      if (queued && !entries().some(({ id }) => id === queued.id)) return; // Another tab has decided.
      if (queued) remove(queued);
      action();
      flush();
    };
    return button(label, choose, isPrimary ? "primary" : "");
  }

  // An option that follows the rules is the main button. A question's answers are all equal.
  const lawful = options.find((option) => !option.overrules);
  const movesPage = refusal.moves_page;
  fill(
    body,
    queued && el("p", { class: "hint" }, `“${queued.label}” was waiting on this phone.`),
    message && el("p", { role: "alert" }, message),
    options.map((option) => {
      const send = () => entry && enqueue(optionWrite(option, refusal, entry));
      return choice(option.label, send, option === lawful && !isQuestion);
    }),
    movesPage &&
      !movesPage.startsWith(location.pathname) &&
      choice("Fix this hand", () => navigate(movesPage)),
  );
  const canRetry = queued && refusal.version == null;
  const declineLabel = decline ?? (queued ? "Erase it" : options.length ? "Cancel" : "OK");
  fill(
    footer,
    choice(declineLabel, () => queued && discard(queued), !lawful && !isQuestion && !canRetry),
    canRetry && choice("Try again", () => retry(queued), true),
  );
}

/** @param {Entry} entry */
async function showConflict(entry) {
  const conflict = await loadOfflineModule("conflict");
  if (conflict) conflict.showConflict(entry.id);
  else toast(NO_CONNECTION);
}

/**
 * Returns the write for a chosen option, which takes the refused entry's place in the queue.
 * @param {import("./http.js").PromptOption} option
 * @param {Refusal} refusal
 * @param {Entry} entry
 */
function optionWrite({ tap }, refusal, { label, household, match, at, drafts, next }) {
  const version = refusal.version ?? undefined;
  return { url: `/matches/${match}/moves`, json: tap, label, household, match, at, version, drafts, next };
}

/**
 * @param {Pick<Refusal, "field" | "message">} refusal
 * @returns {boolean} Whether the page shows that field.
 */
export function showFieldError({ field: name, message }) {
  clearFieldError();
  const scope = openSheets().at(-1) ?? document;
  const field = name ? scope.querySelector(`[name="${CSS.escape(name)}"]`) : null;
  if (!(field instanceof HTMLElement) || field.closest("[hidden]")) return false;
  const error = el("p", { class: "field-error", role: "alert", id: "field-error" }, message);
  const container = field.closest(FIELD_CONTAINERS) ?? field;
  if (container instanceof HTMLLIElement) container.append(error);
  else container.after(error);
  field.closest("details")?.toggleAttribute("open", true);
  field.setAttribute("aria-invalid", "true");
  field.setAttribute("aria-describedby", error.id);
  field.focus({ preventScroll: true });
  error.scrollIntoView({ block: "center" });
  return true;
}

export function clearFieldError() {
  document.getElementById("field-error")?.remove();
  for (const field of document.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
}
