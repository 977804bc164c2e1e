// Talking to the laptop, and saying so when it is away.

import { $, el, fill } from "./dom.js";

export const WAY_BACK = "farOff" in document.body.dataset ? "Find a signal" : "Wake the laptop";
export const AWAY = `The referee cannot be reached. ${WAY_BACK}.`;
export class Away extends Error {}

let isAway = false;
let unsent = null;
let clockOffset = 0;

export const away = () => isAway;
export const serverNow = () => Date.now() / 1000 + clockOffset;

/** Resolves to { ok, status, text, etag, error }. Rejects with Away if there was no whole answer. */
export async function ask(url, { json, form, etag, seconds = 6, household = document.body.dataset.household } = {}) {
  const headers = { Accept: "application/json" };
  if (json) headers["Content-Type"] = "application/json";
  if (household) headers["X-Household"] = household;
  if (etag) headers["If-None-Match"] = etag;
  const patience = new AbortController();
  const timeout = setTimeout(() => patience.abort(), seconds * 1000);
  let response, text;
  try {
    const body = json ? JSON.stringify(json) : form;
    response = await fetch(url, {
      method: body ? "POST" : "GET",
      body,
      headers,
      cache: "no-store",
      signal: patience.signal,
    });
    text = await response.text();
    if ([502, 504].includes(response.status)) throw new Away(); // The proxy is there, but not the referee.
  } catch {
    setAway(true);
    throw new Away(AWAY);
  } finally {
    clearTimeout(timeout);
  }
  setAway(false);
  const time = response.headers.get("X-Server-Time");
  if (time) clockOffset = time - Date.now() / 1000;
  const { ok, status } = response;
  return {
    ok,
    status,
    text,
    etag: response.headers.get("ETag"),
    error: status >= 400 ? errorIn(text) : null,
  };
}

export function showUnsent(tap) {
  unsent = tap;
  draw();
}

function errorIn(text) {
  try {
    return JSON.parse(text).error;
  } catch {
    return { code: "unknown", message: "The referee could not take that. It may be too large.", details: {} };
  }
}

function setAway(now) {
  if (isAway === now) return;
  isAway = now;
  draw();
}

function draw() {
  const banner = $("#connection");
  banner.hidden = !isAway && !unsent;
  fill(
    banner,
    el("span", {}, unsent ? `Unsent: “${unsent.label}”. ${WAY_BACK}, and it will go by itself.` : AWAY),
    unsent && el("button", { onclick: unsent.giveUp }, "Give up"),
  );
}
