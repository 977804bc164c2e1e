// The durable queue that every write goes through.
//
// An entry stays until the server has answered it or the user discards it. Each match's entries are sent in
// order, and a retry has the same request id, so it counts once. Entries outlive releases: add fields to
// them, but never change one.

import { emit } from "./dom.js";
import { request } from "./http.js";
import { phoneStorage } from "./storage.js";

const PREFIX = "queue ";
const RETRY_MS = { first: 500, max: 4000 };
const TEMPORARY_REFUSALS = ["busy", "too_many"];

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
let isSending = false;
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

/** Returns whether closing the page would lose an entry. */
export const hasUnsaved = () => [...unsaved.values()].some((entry) => !entry.needsConnection);

/** @param {Write & Partial<EntryFields>} write */
export function enqueue(write) {
  const { household = "", match = "" } = document.body.dataset;
  const at = Math.max(Date.now(), (entries().at(-1)?.at ?? 0) + 1); // In order, even if the clock is set back.
  const entry = { id: newId(), household, match, at, ...write };
  madeHere.add(entry.id);
  if (entry.needsConnection) sendOnce(entry);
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

/** @param {Entry} entry */
export function remove({ id }) {
  unsaved.delete(id);
  phoneStorage.remove(PREFIX + id);
  emit("queue");
}

/** Sends every entry that is not waiting behind a refused one. */
export async function flush() {
  if (isSending) return;
  isSending = true;
  clearTimeout(retryTimer);
  try {
    for (let entry = nextEntry(); entry; entry = nextEntry()) {
      const reply = await post(entry);
      if (!reply || TEMPORARY_REFUSALS.includes(reply.refusal?.code ?? "")) return retryLater();
      retryMs = RETRY_MS.first;
      settle(entry, reply);
    }
  } finally {
    isSending = false;
  }
}

function nextEntry() {
  const all = entries();
  const isBlocked = (/** @type {Entry} */ entry) =>
    all.some((other) => other.refusal && other.match === entry.match);
  // A hidden tab leaves other tabs' entries alone, so that a question is asked where the user is looking.
  return all.find(
    (entry) => !entry.needsConnection && !isBlocked(entry) && (!document.hidden || isMadeHere(entry)),
  );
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

function retryLater() {
  for (const entry of entries())
    if (!entry.isDelayed && !entry.needsConnection) save({ ...entry, isDelayed: true });
  navigator.storage?.persist?.(); // Otherwise Safari may evict the queue.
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
  const isUnwatched = entry.isDelayed || !isMadeHere(entry);
  if (!refusal) advanceVersions(entry);
  if (refusal && isUnwatched && !refusal.prompt?.is_notice) save({ ...entry, isDelayed: true, refusal });
  else remove(entry);
  emit(refusal ? "refused" : "accepted", { entry, reply, refusal });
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
