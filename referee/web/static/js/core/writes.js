// Connects the queue to the page: buttons that write, what follows a reply, and the bar for what is unsent.

import { button, byId, el, emit, fill, icon, listen, onClick, pluralize } from "./dom.js";
import { clearDrafts } from "./drafts.js";
import { IS_SELF_SIGNED, isOffline, NO_CONNECTION } from "./http.js";
import { showRefusal } from "./prompts.js";
import {
  discard,
  enqueue,
  entries,
  flush,
  hasUnsaved,
  isMadeHere,
  isRecoverable,
  isWatched,
  loadOfflineModule,
  retry,
} from "./queue.js";
import { confirmAction, navigate, openSheet, openSheets, showMessage, toast } from "./sheets.js";
import { phoneStorage } from "./storage.js";

/** @typedef {import("./queue.js").Entry} Entry */

const STORAGE_FULL = "This phone's storage is full. Keep this page open until it's sent, or it will be lost.";
const OLD_QUEUE_KEYS = ["queued hands", "unsent "];

/** @type {Promise<void> | undefined} */
let migration;
/** The sheets that were open when each entry was made. @type {Map<string, HTMLDialogElement[]>} */
const sheetsByEntry = new Map();

/** Returns the version of the match that the page shows. */
export function shownVersion() {
  const version = document.querySelector("main")?.dataset.version;
  return version ? Number(version) : undefined;
}

/**
 * Queues a tap for the page's match. See `Tap` in referee/assist/tap_moves.py.
 * @param {object} tap
 * @param {Omit<import("./queue.js").Write, "url">} options
 */
export const sendTap = (tap, options) =>
  enqueue({
    url: `/matches/${document.body.dataset.match}/moves`,
    json: tap,
    version: shownVersion(),
    ...options,
  });

/**
 * Asks first if the control has a `data-confirm` question.
 * @param {HTMLElement} control
 */
export async function isConfirmed(control) {
  const { confirm, confirmDetail = "", confirmAction: action = labelOf(control) } = control.dataset;
  return !confirm || confirmAction(confirm, confirmDetail, action);
}

/** @param {HTMLElement} control */
export const labelOf = (control) => control.dataset.label ?? control.ariaLabel ?? control.textContent.trim();

/** @param {Entry} entry */
export const sayWaiting = ({ label }) => toast(`“${label}” is still waiting to be sent.`);

/** @param {HTMLElement} control */
async function sendButton(control) {
  const { tap, post, next, version } = control.dataset;
  const options = { label: labelOf(control), next, needsConnection: "needsConnection" in control.dataset };
  const seen = version ? Number(version) : shownVersion();
  if (!(await isConfirmed(control))) return;
  if (tap) return sendTap(JSON.parse(tap), { ...options, version: seen });
  const waiting = entries().find(({ url }) => url === post);
  if (waiting?.isDelayed) sayWaiting(waiting);
  else if ("version" in control.dataset) enqueue({ url: String(post), version: seen, ...options });
  else if (!waiting) enqueue({ url: String(post), ...options });
}

/**
 * Leaves alone any sheet that the user has opened since.
 * @param {Entry} entry
 */
function closeSheetsOf({ id }) {
  for (const sheet of sheetsByEntry.get(id) ?? []) if (!("persistent" in sheet.dataset)) sheet.close();
  sheetsByEntry.delete(id);
}

/** @param {{ entry: Entry, reply: import("./http.js").Reply }} event */
function onAccepted({ entry, reply }) {
  const { next = entry.next, notice = "" } = reply.text.startsWith("{") ? JSON.parse(reply.text) : {};
  clearDrafts(entry.drafts ?? []);
  if (isMadeHere(entry) && next) return navigate(next, { replace: true, notice });
  if (isWatched(entry)) closeSheetsOf(entry);
  if (notice || (entry.isDelayed && !entries().length)) toast(notice || "Everything is sent.");
}

/** @param {{ entry: Entry, refusal: import("./http.js").Refusal }} event */
function onRefused({ entry, refusal }) {
  // The status bar reports this one, because a sheet would cover the page that signs the phone in again.
  if (refusal.code === "no_key" && !isWatched(entry)) return;
  if (!refusal.prompt?.is_notice) return showRefusal(refusal, entry);
  closeSheetsOf(entry);
  clearDrafts(entry.drafts ?? []);
  toast(refusal.message);
}

/** @param {Entry[]} waiting */
function statusText(waiting) {
  if (!waiting.length) return isOffline() ? NO_CONNECTION : "";
  const noun = waiting.every(({ sync }) => sync?.hand) ? "hand" : "change";
  const count = `${pluralize(waiting.length, noun)} not sent yet`;
  const refused = waiting.find((entry) => entry.refusal);
  if (hasUnsaved()) return `${count}. ${STORAGE_FULL}`;
  if (refused?.refusal?.code === "no_key") {
    const isElsewhere = ![refused.household, ""].includes(document.body.dataset.household ?? "");
    return `${count}. This phone is signed out${isElsewhere ? " of your other family" : ""}. Join again to send.`;
  }
  if (refused?.refusal?.code === "conflict") return "Some hands need your OK.";
  return refused ? `“${refused.label}” didn't go through.` : `${count}, saved on this phone.`;
}

function drawStatusBar() {
  const all = entries();
  const waiting = all.filter((entry) => entry.isDelayed);
  document.body.toggleAttribute("data-sending", waiting.length < all.length);
  const bar = byId("status-bar");
  const text = statusText(waiting);
  bar.hidden = !text;
  if (bar.dataset.text === text) return;
  bar.dataset.text = text;
  const isProblem = hasUnsaved() || waiting.some((entry) => entry.refusal);
  const action = waiting.length
    ? el("button", { class: "link", onclick: showUnsent }, "Show")
    : IS_SELF_SIGNED && el("button", { class: "link", onclick: () => location.reload() }, "Reload");
  fill(bar, icon(isProblem ? "triangle-alert" : "wifi-off"), el("span", { class: "grow" }, text), action);
}

function showUnsent() {
  const refused = entries().find((entry) => entry.refusal);
  // The game may have changed since the server asked, so it is asked again.
  if (refused?.refusal?.code === "conflict" && !isOffline()) return retry(refused);
  if (refused?.refusal) return showRefusal(refused.refusal, refused);
  const { dialog, body, close } = openSheet("Not sent yet");
  const row = (/** @type {Entry} */ entry) => {
    const action = button("Erase", () => confirmDiscard(entry), "small");
    action.ariaLabel = `Erase ${entry.label}`;
    return el("li", { class: "row" }, el("span", { class: "grow" }, entry.label), action);
  };
  const list = el("ul", { class: "panel rows" });
  const draw = () => dialog.open && (entries().length ? fill(list, entries().map(row)) : close());
  fill(body, el("p", {}, `${NO_CONNECTION} These will be sent as soon as the connection is back.`), list);
  listen("queue", draw);
  draw();
}

/** @param {Entry} entry */
async function confirmDiscard({ id, label, sync }) {
  const detail = sync?.hand
    ? "It won't count."
    : `${sync?.isRematch ? "Its hands are erased too. " : ""}It may have gone through already, so check once you're connected.`;
  if (!(await confirmAction(`Erase “${label}”?`, detail, "Erase"))) return;
  const entry = entries().find((each) => each.id === id);
  if (entry) discard(entry);
  else showMessage("Too late to erase", `“${label}” has just been sent.`);
}

/**
 * Call this before going to another origin, such as from http to https, where the queue can't follow.
 * @returns {Promise<boolean>} Whether everything is sent. If not, the user has been shown what is waiting.
 */
export async function sendBeforeLeaving() {
  await migration;
  await flush();
  if (!entries().length) return true;
  if (!openSheets().some((sheet) => "persistent" in sheet.dataset)) showUnsent();
  toast("These have to be sent first.");
  return false;
}

/** Moves what release 1.1 left unsent into the queue. */
async function migrate() {
  if (OLD_QUEUE_KEYS.some((prefix) => phoneStorage.keys(prefix).length))
    (await loadOfflineModule("migrate"))?.migrate();
}

function resume() {
  migration = migrate();
  flush();
}

export function startWrites() {
  onClick("[data-tap], [data-post]", sendButton);
  listen("enqueued", ({ id }) => sheetsByEntry.set(id, openSheets()));
  listen("accepted", onAccepted);
  listen("refused", onRefused);
  listen("delayed", closeSheetsOf); // They hide the status bar.
  listen("not-sent", ({ label }) => showMessage(`“${label}” needs a connection`, NO_CONNECTION));
  listen("queue", drawStatusBar);
  listen("connection", drawStatusBar);
  listen("connection", () => isOffline() || resume());
  addEventListener("storage", () => emit("queue"));
  // The tab that made a delayed entry may be closed before it can send it.
  addEventListener("storage", () => entries().some((entry) => entry.isDelayed) && flush());
  addEventListener("online", flush);
  addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
  document.addEventListener("visibilitychange", flush);
  for (const entry of entries()) if (entry.refusal && isRecoverable(entry.refusal)) retry(entry);
  drawStatusBar();
  resume();
  if (navigator.serviceWorker)
    import("../offline/install.js").then(
      ({ install }) => install(),
      () => {},
    );
}
