// The durable queue that every write goes through.
//
// An entry stays until the server has answered it or the user discards it. Each match's entries are sent in
// order, and a retry has the same request id, so it counts once. Entries outlive releases: add fields to
// them, but never change one.

import { emit } from "./dom.js";
import { isOffline, request } from "./http.js";
import { phoneStorage } from "./storage.js";

const PREFIX = "queue ";
const RETRY_MS = { first: 500, max: 4000 };
const TEMPORARY_REFUSALS = ["busy", "too_many"];
const RECOVERABLE_REFUSALS = ["no_key", "storage_failed", "internal"];
const IMPORT_MS = 15_000;

/**
 * @typedef {object} Write
 * @property {string} url
 * @property {string} label What the user did, such as "End turn".
 * @property {Record<string, any>} [json]
 * @property {[string, string][]} [form] Sent instead of `json`.
 * @property {number} [version] The match version that the user saw.
 * @property {string[]} [drafts] The drafts to clear once it is accepted.
 * @property {string} [next] Where its page goes once it is accepted, if the reply does not say.
 * @property {boolean} [needsConnection] It is tried once, because arriving late would do harm.
 * @property {import("../offline/sync.js").Sync} [sync] How a hand, an undo or a rematch is sent once it is delayed.
 */
/**
 * @typedef {object} EntryFields
 * @property {string} id The request id.
 * @property {string} household
 * @property {string} match Empty for a write that is not about one match.
 * @property {number} at When it was made, in milliseconds by this phone's clock.
 * @property {boolean} [isDelayed] An attempt has failed, so the user may no longer be watching.
 * @property {import("./http.js").Refusal} [refusal] Why a delayed entry was refused. The user must decide.
 */
/** @typedef {Write & EntryFields} Entry */

/** The entries that storage had no room for. @type {Map<string, Entry>} */
const unsaved = new Map();
/** The ids of the entries that this page made. @type {Set<string>} */
const madeHere = new Set();
/** How often each lazy module has failed to load. @type {Map<string, number>} */
const failedImports = new Map();
/** @type {Promise<void> | null} */
let sending = null;
let retryMs = RETRY_MS.first;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let retryTimer;

export const newId = () =>
  [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("-");

/** @returns {Entry[]} Oldest first. Each has its own key, so that two tabs never overwrite each other's. */
export function entries() {
  const stored = phoneStorage.keys(PREFIX).map(phoneStorage.get);
  const all = [...stored.filter((entry) => entry && !unsaved.has(entry.id)), ...unsaved.values()];
  return all.sort((a, b) => a.at - b.at);
}

/** @param {Entry} entry */
export const isMadeHere = (entry) => madeHere.has(entry.id);

/**
 * Returns whether the user has just made this entry here, and is waiting for the screen to change.
 * @param {Entry} entry
 */
export const isWatched = (entry) => isMadeHere(entry) && !entry.isDelayed;

/**
 * Returns whether the entry itself is fine: the phone is signed out, or the server is in trouble.
 * @param {import("./http.js").Refusal} refusal
 */
export const isRecoverable = (refusal) => RECOVERABLE_REFUSALS.includes(refusal.code);

/** Returns whether closing the page would lose an entry. */
export const hasUnsaved = () => [...unsaved.values()].some((entry) => !entry.needsConnection);

/** @param {Write & Partial<EntryFields>} write */
export function enqueue(write) {
  const { household = "", match = "" } = document.body.dataset;
  const all = entries();
  const at = Math.max(Date.now(), (all.at(-1)?.at ?? 0) + 1); // In order, even if the clock is set back.
  /** @type {Entry} */
  const entry = { id: newId(), household, match, at, ...write };
  madeHere.add(entry.id);
  emit("enqueued", entry);
  if (entry.needsConnection) sendOnce(entry);
  else if (isOffline() || all.some((other) => other.isDelayed && isSameMatch(other, entry))) delay(entry);
  else save(entry);
  flush();
  return entry;
}

/** @param {Entry} entry */
export function save(entry) {
  if (!entry.needsConnection && phoneStorage.set(PREFIX + entry.id, entry)) unsaved.delete(entry.id);
  else unsaved.set(entry.id, entry);
  emit("queue");
}

/** @param {Entry} entry One that was refused. */
export function retry(entry) {
  save({ ...entry, refusal: undefined });
  flush();
}

/** @param {Entry} entry */
export function remove({ id }) {
  unsaved.delete(id);
  phoneStorage.remove(PREFIX + id);
  emit("queue");
}

/**
 * Removes an entry that the user no longer wants. A hand may have arrived although its reply did not, so a
 * withdrawal takes its place. A rematch takes its hands with it.
 * @param {Entry} entry
 */
export function discard(entry) {
  const { id, household, match, version, label, sync } = entry;
  if (sync?.hand && !sync.rematchId) {
    const withdrawal = { seen: sync.seen, game: sync.game, withdrawn: id };
    const url = `/matches/${match}/queued`;
    enqueue({ url, label: `Undo: ${label}`, household, match, version, sync: withdrawal, isDelayed: true });
  }
  for (const each of [...entriesInRematch(id), entry]) remove(each);
}

/**
 * Returns the entries that were made in a rematch that has not been sent, or in a rematch of that one.
 * @param {string} id
 * @returns {Entry[]}
 */
export const entriesInRematch = (id) =>
  entries()
    .filter(({ sync }) => sync?.rematchId === id)
    .flatMap((entry) => (entry.sync?.isRematch ? [entry, ...entriesInRematch(entry.id)] : entry));

/** Sends every entry that is not waiting behind a refused one. Resolves when it is done, or has to wait. */
export function flush() {
  clearTimeout(retryTimer);
  // It starts in a microtask, so that a caller can finish changing several entries first.
  sending ??= Promise.resolve().then(sendAll);
  return sending;
}

async function sendAll() {
  try {
    for (let entry = nextEntry(); entry; entry = nextEntry()) {
      if (!(await send(entry))) return retryLater();
      retryMs = RETRY_MS.first;
    }
  } finally {
    sending = null;
  }
}

function nextEntry() {
  const all = entries().filter((entry) => !entry.needsConnection);
  return all.find(
    (entry, index) =>
      !entry.refusal &&
      !all.slice(0, index).some((earlier) => isSameMatch(earlier, entry)) &&
      // A hidden tab leaves other tabs' entries alone, so that a question is asked where the user is looking.
      (!document.hidden || isMadeHere(entry)),
  );
}

/**
 * @param {Entry} one
 * @param {Entry} other
 */
const isSameMatch = (one, other) => one.match !== "" && one.match === other.match;

/**
 * @param {Entry} entry
 * @returns {Promise<boolean>} Whether the server answered.
 */
async function send(entry) {
  if (entry.sync && !isWatched(entry)) return (await loadOfflineModule("sync"))?.sync(entry) ?? false;
  const reply = await post(entry);
  if (!isAnswer(reply)) return false;
  settle(entry, reply);
  return true;
}

/**
 * Returns false for no reply, and for one that says to try again later.
 * @param {import("./http.js").Reply | null} reply
 * @returns {reply is import("./http.js").Reply}
 */
export const isAnswer = (reply) => reply !== null && !TEMPORARY_REFUSALS.includes(reply.refusal?.code ?? "");

/**
 * Loads a module of js/offline that is needed only with a connection.
 * @param {string} name
 * @returns {Promise<any>} Null if there is no connection.
 */
export async function loadOfflineModule(name) {
  if (isOffline() && !(await request("/health"))) return null;
  const failures = failedImports.get(name) ?? 0;
  // Browsers remember a failed import by its URL.
  const loading = import(`../offline/${name}.js${failures ? `?attempt=${failures}` : ""}`).catch(() => null);
  const module = await Promise.race([
    loading,
    new Promise((resolve) => setTimeout(resolve, IMPORT_MS, null)),
  ]);
  if (!module) failedImports.set(name, failures + 1);
  return module;
}

/** @param {Entry} entry */
function post({ id, url, json, form, version, household }) {
  const envelope = { request_id: id, ...(version === undefined ? {} : { version }) };
  if (!form) return request(url, { json: { ...json, ...envelope }, household, timeoutSeconds: 4 });
  const fields = [...form, ...Object.entries(envelope).map(([name, value]) => [name, String(value)])];
  return request(url, { form: new URLSearchParams(fields), household, timeoutSeconds: 15 });
}

/** @param {Entry} entry */
async function sendOnce(entry) {
  save(entry);
  const reply = await post(entry);
  if (reply) return settle(entry, reply);
  remove(entry);
  emit("not-sent", entry);
}

/** @param {Entry} entry */
function delay(entry) {
  save({ ...entry, isDelayed: true });
  navigator.storage?.persist?.(); // Otherwise Safari may evict the queue.
  emit("delayed", entry);
}

function retryLater() {
  for (const entry of entries()) if (!entry.isDelayed && !entry.needsConnection) delay(entry);
  clearTimeout(retryTimer);
  retryTimer = setTimeout(flush, retryMs);
  retryMs = Math.min(retryMs * 2, RETRY_MS.max);
}

/**
 * @param {Entry} sent
 * @param {import("./http.js").Reply} reply
 */
function settle(sent, reply) {
  const { refusal } = reply;
  const entry = entries().find(({ id }) => id === sent.id);
  if (!entry) return; // It was discarded, or another tab has settled it.
  // Another tab has taken it to the sync route, which also knows what to do with the hands behind it.
  if (entry.sync && (entry.isDelayed || refusal?.code === "request_reused")) return delay(entry);
  if (!refusal) advanceVersions(entry);
  if (refusal && mustKeep(entry, refusal)) save({ ...entry, isDelayed: true, refusal });
  else remove(entry);
  emit(refusal ? "refused" : "accepted", { entry, reply, refusal });
}

/**
 * @param {Entry} entry
 * @param {import("./http.js").Refusal} refusal
 */
function mustKeep(entry, refusal) {
  if (entry.needsConnection || refusal.prompt?.is_notice) return false;
  return !isWatched(entry) || (entry.match !== "" && isRecoverable(refusal));
}

/**
 * Taps that were made on the same screen as an accepted one follow it, and nothing else.
 * @param {Entry} accepted
 */
function advanceVersions({ id, match, version }) {
  if (version === undefined) return;
  for (const entry of entries()) {
    if (entry.id !== id && entry.match === match && entry.version === version)
      save({ ...entry, version: version + 1 });
  }
}
