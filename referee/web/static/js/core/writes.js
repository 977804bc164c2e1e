// Connects the queue to the page: buttons that write, what follows a reply, and the bar for what is unsent.

import { button, el, fill, icon, listen, onClick } from "./dom.js";
import { clearDrafts } from "./drafts.js";
import { isOffline, NO_CONNECTION } from "./http.js";
import { showRefusal } from "./prompts.js";
import { enqueue, entries, flush, hasUnsaved, isMadeHere, remove } from "./queue.js";
import { closeSheets, confirmAction, navigate, openSheet, showMessage, toast } from "./sheets.js";

/** @typedef {import("./queue.js").Entry} Entry */

const STORAGE_FULL = "This phone's storage is full. Keep this page open until it's sent, or it will be lost.";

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

/** @param {HTMLElement} control */
async function sendButton(control) {
  const { tap, post, next, version } = control.dataset;
  const options = { label: labelOf(control), next, needsConnection: "needsConnection" in control.dataset };
  const seen = version ? Number(version) : shownVersion();
  if (!(await isConfirmed(control))) return;
  if (tap) sendTap(JSON.parse(tap), { ...options, version: seen });
  else if ("version" in control.dataset) enqueue({ url: String(post), version: seen, ...options });
  else if (!entries().some(({ url }) => url === post)) enqueue({ url: String(post), ...options });
}

/** @param {{ entry: Entry, reply: import("./http.js").Reply }} event */
function onAccepted({ entry, reply }) {
  const { next = entry.next, notice = "" } = reply.text.startsWith("{") ? JSON.parse(reply.text) : {};
  clearDrafts(entry.drafts ?? []);
  if (isMadeHere(entry) && next) return navigate(next, { replace: true, notice });
  if (isMadeHere(entry) && !entry.isDelayed) closeSheets();
  if (notice || (entry.isDelayed && !entries().length)) toast(notice || "Everything is sent.");
}

/** @param {{ entry: Entry, refusal: import("./http.js").Refusal }} event */
function onRefused({ entry, refusal }) {
  if (!refusal.prompt?.is_notice) return showRefusal(refusal, entry);
  closeSheets();
  clearDrafts(entry.drafts ?? []);
  toast(refusal.message);
}

function drawStatusBar() {
  const all = entries();
  const isDelayed = all.some((entry) => entry.isDelayed);
  document.body.toggleAttribute("data-sending", all.length > 0 && !isDelayed);
  const bar = /** @type {HTMLElement} */ (document.getElementById("status-bar"));
  const refused = all.find((entry) => entry.refusal);
  const count = `${all.length} not sent yet`;
  const waiting = hasUnsaved() ? `${count}. ${STORAGE_FULL}` : `${count}, saved on this phone.`;
  const text = refused
    ? `“${refused.label}” didn't go through.`
    : isDelayed
      ? waiting
      : isOffline()
        ? NO_CONNECTION
        : "";
  bar.hidden = !text;
  if (bar.dataset.text === text) return;
  bar.dataset.text = text;
  const show = isDelayed && el("button", { class: "link", onclick: showUnsent }, "Show");
  fill(bar, icon(refused ? "triangle-alert" : "wifi-off"), el("span", { class: "grow" }, text), show);
}

function showUnsent() {
  const refused = entries().find((entry) => entry.refusal);
  if (refused?.refusal) return showRefusal(refused.refusal, refused);
  const { body, close } = openSheet("Not sent yet");
  const discard = async (/** @type {Entry} */ entry) => {
    close();
    const detail = "This phone will stop trying to send it. Check the score once you're connected.";
    if (await confirmAction(`Discard “${entry.label}”?`, detail, "Discard")) remove(entry);
  };
  const row = (/** @type {Entry} */ entry) =>
    el(
      "li",
      { class: "row" },
      el("span", { class: "grow" }, entry.label),
      button("Discard", () => discard(entry), "small"),
    );
  fill(
    body,
    el("p", {}, `${NO_CONNECTION} These will be sent as soon as the connection is back.`),
    el("ul", { class: "panel rows" }, entries().map(row)),
  );
}

export function startWrites() {
  onClick("[data-tap], [data-post]", sendButton);
  listen("accepted", onAccepted);
  listen("refused", onRefused);
  listen("not-sent", ({ label }) => showMessage(`“${label}” needs a connection`, NO_CONNECTION));
  listen("queue", drawStatusBar);
  listen("connection", drawStatusBar);
  listen("connection", () => isOffline() || flush());
  addEventListener("storage", drawStatusBar);
  addEventListener("online", flush);
  addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
  document.addEventListener("visibilitychange", flush);
  drawStatusBar();
  flush();
}
