// Sheets and toasts, which cover the page, and navigation, which has to account for them.
//
// While any sheet is open, the browser's history has one extra entry, so that Back closes the sheet.

import { button, byId, el, fill, icon, onClick } from "./dom.js";
import { tabStorage } from "./storage.js";

const TOAST_MS = 4000;
const MAX_TOAST_NOTICE_LENGTH = 70;

/** Whether this script has called `history.back()` and is waiting for it. */
let isGoingBack = false;
/** @type {(() => void) | null} */
let pendingNavigation = null;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let toastTimer;
/** @type {((url: string) => Promise<boolean>) | undefined} */
let showInPlace;

/** @returns {HTMLDialogElement[]} */
export const openSheets = () => [...document.querySelectorAll("dialog")].filter((dialog) => dialog.open);

/**
 * Opens an empty sheet.
 * @param {string} title
 * @param {{ persistent?: boolean, onClose?: () => unknown }} options `closeSheets` skips a persistent one.
 */
export function openSheet(title, { persistent = false, onClose } = {}) {
  const close = () => dialog.close();
  const header = el(
    "header",
    {},
    el("h2", { tabindex: -1, autofocus: "" }, title),
    el("button", { class: "icon-button", "aria-label": "Close", onclick: close }, icon("x")),
  );
  const [body, footer] = [el("div", { class: "sheet-body" }), el("footer", { class: "buttons" })];
  const attributes = { class: "sheet", "aria-label": title, "data-persistent": persistent };
  const dialog = el("dialog", attributes, header, body, footer);
  dialog.addEventListener("click", (event) => event.target === dialog && close());
  dialog.addEventListener("close", () => {
    dialog.remove();
    onClose?.();
    syncHistory();
  });
  document.body.append(dialog);
  dialog.showModal();
  syncHistory();
  return { dialog, header, body, footer, close };
}

export function closeSheets() {
  for (const dialog of openSheets()) if (!("persistent" in dialog.dataset)) dialog.close();
}

/**
 * @param {string} title
 * @param {string} message
 */
export function showMessage(title, message) {
  const { body, footer, close } = openSheet(title, { persistent: true });
  fill(body, el("p", { role: "alert" }, message));
  fill(footer, button("OK", close, "primary"));
}

/**
 * Asks before something that is hard to take back.
 * @param {string} question
 * @param {string} detail
 * @param {string} action The label of the button that goes ahead.
 * @returns {Promise<boolean>}
 */
export function confirmAction(question, detail, action) {
  return new Promise((resolve) => {
    const { body, footer, close } = openSheet(question, { onClose: () => resolve(false) });
    const goAhead = () => {
      resolve(true);
      close();
    };
    fill(body, detail && el("p", {}, detail));
    fill(footer, button("Cancel", close), button(action, goAhead, "primary"));
  });
}

/** @param {string} text */
export function toast(text) {
  const element = byId("toast");
  // Showing it again puts it above any sheet that was opened since.
  element.togglePopover?.(false);
  element.togglePopover?.(true);
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), Math.max(TOAST_MS, text.length * 70));
}

/**
 * Goes to another page.
 * @param {string} url
 * @param {{ replace?: boolean, notice?: string }} options The notice is shown on that page.
 */
export function navigate(url, { replace = false, notice = "" } = {}) {
  delete document.body.dataset.ready;
  if (notice) tabStorage.set("notice", notice);
  pendingNavigation = async () => {
    if (showInPlace && (await showInPlace(url))) stay();
    else if (new URL(url, location.href).href === location.href) location.reload();
    else if (replace) location.replace(url);
    else location.assign(url);
  };
  syncHistory();
}

/** @param {(url: string) => Promise<boolean>} show Resolves to whether it showed that page, with no page load. */
export function interceptNavigation(show) {
  showInPlace = show;
}

function stay() {
  pendingNavigation = null;
  document.body.dataset.ready = "";
  syncHistory();
  showNotice();
}

function syncHistory() {
  if (isGoingBack) return;
  const [hasEntry, needsEntry] = [history.state === "sheet", openSheets().length > 0 && !pendingNavigation];
  if (hasEntry && !needsEntry) {
    isGoingBack = true;
    history.back();
  } else if (needsEntry && !hasEntry) history.pushState("sheet", "");
  else if (pendingNavigation) setTimeout(pendingNavigation);
  document.body.toggleAttribute("data-going-back", isGoingBack);
}

/** Shows what the previous page had to say. One that is too long to read in a toast stays until it is closed. */
function showNotice() {
  const text = tabStorage.get("notice");
  tabStorage.remove("notice");
  if (!text) return;
  if (text.length <= MAX_TOAST_NOTICE_LENGTH) return toast(text);
  const close = el(
    "button",
    { class: "icon-button", "aria-label": "Dismiss", onclick: () => notice.remove() },
    icon("x"),
  );
  const notice = el(
    "div",
    { class: "notice page-notice", role: "status" },
    el("p", { class: "grow" }, text),
    close,
  );
  document.getElementById("screen")?.before(notice);
}

export function startSheets() {
  addEventListener("popstate", () => {
    if (!isGoingBack && history.state !== "sheet") openSheets().at(-1)?.close();
    isGoingBack = false;
    syncHistory();
  });
  onClick("[data-sheet]", ({ dataset }) => {
    const template = /** @type {HTMLTemplateElement} */ (document.getElementById(String(dataset.sheet)));
    closeSheets();
    openSheet(String(template.dataset.title)).body.append(template.content.cloneNode(true));
  });
  onClick("dialog [data-close]", (target) => target.closest("dialog")?.close());
  onClick("dialog a[href]:not([download])", (link, event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    navigate(String(link.getAttribute("href")));
  });
  showNotice();
  setTimeout(syncHistory); // After a reload, the extra entry may have lost its sheet.
}
