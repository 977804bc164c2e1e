// Requests to the server, and whether it can be reached.

import { emit } from "./dom.js";

const BAD_GATEWAY = [502, 504];

const isRemote = "remote" in document.body.dataset;

/** A browser forgets in time that it was told to trust the laptop, and a script can't tell that from no reply. */
export const IS_SELF_SIGNED = !isRemote && location.protocol === "https:";
const LAPTOP_ADVICE = IS_SELF_SIGNED
  ? "If it's awake, reload and go past the warning."
  : "Check the Wi-Fi, and that it's awake.";
export const NO_CONNECTION = isRemote ? "No connection." : `Can't reach the laptop. ${LAPTOP_ADVICE}`;

/** @typedef {{ label: string, tap: object, overrules: boolean }} PromptOption */
/**
 * See `TapPrompt` in referee/assist/prompts.py.
 * @typedef {{ title?: string, message: string, options?: PromptOption[], is_question?: boolean, decline?: string | null, is_notice?: boolean }} Prompt
 */
/**
 * See `PageError` in referee/web/errors.py.
 * @typedef {{ code: string, message: string, prompt?: Prompt, field?: string | null, version?: number | null, moves_page?: string | null, misfit_card?: string | null }} Refusal
 */
/** @typedef {{ status: number, text: string, etag: string | null, refusal: Refusal | null }} Reply */
/**
 * @typedef {object} RequestOptions
 * @property {object} [json]
 * @property {FormData | URLSearchParams} [form]
 * @property {Record<string, string>} [headers]
 * @property {string} [household] By default, the page's.
 * @property {number} [timeoutSeconds]
 * @property {AbortController} [controller] Aborting it does not count as a lost connection.
 */

let offline = false;
let clockOffsetSeconds = 0;

export const isOffline = () => offline;
/** Returns whether the app would open again with no connection. On plain http it has no service worker. */
export const canReopen = () => Boolean(navigator.serviceWorker?.controller);
export const serverSeconds = () => Date.now() / 1000 + clockOffsetSeconds;

/**
 * Sends a GET, or a POST if there is a body. A write belongs in the queue instead.
 * @param {string} url
 * @param {RequestOptions} options
 * @returns {Promise<Reply | null>} Null if there was no complete reply.
 */
export async function request(url, options = {}) {
  const { json, form, household = document.body.dataset.household, timeoutSeconds = 6 } = options;
  const headers = new Headers({ Accept: "application/json", ...options.headers });
  if (json) headers.set("Content-Type", "application/json");
  if (household) headers.set("X-Household", household);
  const body = json ? JSON.stringify(json) : form;
  const controller = options.controller ?? new AbortController();
  const timeout = setTimeout(() => controller.abort("timeout"), timeoutSeconds * 1000);
  const { signal } = controller;
  try {
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      body,
      headers,
      cache: "no-store",
      signal,
    });
    const { status } = response;
    const text = await response.text();
    setOffline(BAD_GATEWAY.includes(status));
    if (offline) return null;
    const serverTime = response.headers.get("X-Server-Time");
    if (serverTime) clockOffsetSeconds = Number(serverTime) - Date.now() / 1000;
    return {
      status,
      text,
      etag: response.headers.get("ETag"),
      refusal: status >= 400 ? parseRefusal(text) : null,
    };
  } catch {
    if (!signal.aborted || signal.reason === "timeout") setOffline(true);
    return null;
  } finally {
    clearTimeout(timeout);
  }
}

/**
 * @param {string} text
 * @returns {Refusal}
 */
function parseRefusal(text) {
  try {
    return JSON.parse(text).error;
  } catch {
    return { code: "unknown", message: "The server couldn't take that. It may be too large." };
  }
}

/** @param {boolean} value */
function setOffline(value) {
  if (offline === value) return;
  offline = value;
  emit("connection");
}

addEventListener("offline", () => request("/health"));
