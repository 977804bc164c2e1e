// Keeps a screen current by long polling: the server holds each request until the screen has changed.

import { Idiomorph } from "../../vendor/idiomorph.js";
import { byId, emit, listen } from "./dom.js";
import { isOffline, request } from "./http.js";

const WAIT_SECONDS = 25;
const MIN_INTERVAL_MS = 1000;
const MAX_RETRY_MS = 5000;
const GONE = [401, 403, 404];

const screen = byId("screen");
/** @type {string | null} */
let etag = null;
/** The poll that is under way, or waiting for its turn. */
let current = new AbortController();
/** Whether a tap was answered during the current poll, whose reply may then be older than the screen. */
let isRacingTap = false;

/** @param {import("./http.js").Reply} reply */
function morph(reply) {
  if (reply.etag && reply.etag === etag) return;
  const [shown, incoming] = [screen.querySelector("main")?.dataset.version, versionIn(reply.text)];
  if (Number(incoming) < Number(shown) && isRacingTap) return;
  etag = reply.etag;
  Idiomorph.morph(screen, reply.text, {
    morphStyle: "innerHTML",
    callbacks: { beforeAttributeUpdated: (name) => name !== "open" }, // Leave each <details> as it is.
  });
  emit("screen");
}

/** @param {string} html */
const versionIn = (html) => html.match(/<main [^>]*data-version="(\d+)"/)?.[1];

async function poll() {
  current.abort();
  const mine = new AbortController();
  current = mine;
  let failures = 0;
  while (!mine.signal.aborted && !document.hidden) {
    const [startedAt, controller] = [Date.now(), new AbortController()];
    mine.signal.onabort = () => controller.abort();
    isRacingTap = false;
    // After a failure, ask for a quick reply, which shows that the connection is back.
    const headers = { "If-None-Match": etag ?? '""', Prefer: `wait=${isOffline() ? 0 : WAIT_SECONDS}` };
    const reply = await request(String(screen.dataset.live), {
      headers,
      controller,
      timeoutSeconds: isOffline() ? 4 : WAIT_SECONDS + 5,
    });
    if (mine.signal.aborted) return;

    if (GONE.includes(reply?.status ?? 0)) return location.reload(); // The page then says why.
    failures = reply && !reply.refusal ? 0 : failures + 1;
    if (reply?.status === 200) morph(reply);
    else
      await sleep(Math.min(MIN_INTERVAL_MS * Math.max(failures, 1), MAX_RETRY_MS) - (Date.now() - startedAt));
  }
}

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Turns this table's page into that of another match, with no page load. Emits "match".
 * @param {string} url
 * @returns {Promise<boolean>} False if that is not a table's page, or can't be fetched.
 */
export async function showMatch(url) {
  const [path, match] = new URL(url, location.href).pathname.match(/^\/matches\/(\w+)$/) ?? [];
  if (match === document.body.dataset.match) return true;
  const reply = match ? await request(`${path}/now`) : null;
  if (reply?.status !== 200) return false;
  history.replaceState(null, "", url);
  [document.body.dataset.match, screen.dataset.live, isRacingTap] = [match, `${path}/now`, false];
  morph(reply);
  emit("match");
  poll();
  return true;
}

/** Call this on a page whose screen has a `data-live` URL. It emits "screen" after each change. */
export function startLive() {
  listen("accepted", ({ entry, reply }) => {
    if (!reply.etag || entry.match !== document.body.dataset.match) return;
    isRacingTap = true;
    morph(reply);
  });
  listen("refused", poll);
  listen("connection", poll);
  document.addEventListener("visibilitychange", poll);
  poll();
}
