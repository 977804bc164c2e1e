// Keeps the page in step with the laptop. It polls, because a held request would tie up a server thread.

import { $, emit, go, listen, toast } from "./dom.js";
import { state } from "./kept.js";
import { WAY_BACK, ask, away } from "./net.js";
import { closeSheets } from "./sheets.js";

const POLL_MS = 800;
let etag = null;
let drawn = null;
let taps = 0; // A poll that a tap has overtaken is out of date.
let next;

function draw(answer) {
  etag = answer.etag;
  // Drawing the same again could swallow a tap that is under way.
  const fresh = Object.assign(document.createElement("template"), {
    innerHTML: answer.text,
  }).innerHTML.trim();
  if (fresh === drawn) return;
  const [before, wasLive, scrolled] = [state(), $("[data-live]")?.href, $(".felt")?.scrollTop];
  const focused = document.activeElement.closest("#now") && document.activeElement.textContent;
  $("#now").innerHTML = drawn = fresh;
  const now = state();
  if (now?.version === before?.version) $(".felt")?.scrollTo(0, scrolled);
  if (focused)
    [...$("#now").querySelectorAll("button")].find((each) => each.textContent === focused)?.focus();
  if (!now || now.version === before.version) return follow(now, wasLive);
  if (now.news.device !== document.body.dataset.device) toast(now.news.text);
  // A sheet that was about the last hand must not be entered into this one.
  const isPast = now.hand !== before.hand || (before.phase === "showdown" && now.phase !== "showdown");
  if (isPast) closeSheets(".objection, .viewfinder, [data-outlasts-hand]");
  emit("news", now.news);
}

/** When another phone starts the next match, one that is still on the finished match goes along. */
function follow(now, wasLive) {
  const live = $("[data-live]")?.href;
  if (live && live !== wasLive && now.phase === "over") go(live);
}

async function poll() {
  clearTimeout(next);
  if (document.hidden) return;
  const tapsBefore = taps;
  const answer = await ask($("#now")?.dataset.poll ?? "/health", { etag, seconds: 4 }).catch(() => null);
  if ($("#now") && answer?.ok && taps === tapsBefore) draw(answer);
  if ([401, 403, 404].includes(answer?.status)) return location.reload(); // The page then says why.
  clearTimeout(next);
  next = setTimeout(poll, $("#now") || away() ? POLL_MS : 5 * POLL_MS);
}

export function startLive() {
  drawn = $("#now")?.innerHTML.trim();
  listen("sending", () => taps++);
  listen("accepted", (answer) => {
    taps++;
    draw(answer);
  });
  listen("refused", poll);
  document.addEventListener("visibilitychange", poll);
  // Following a link now would swap this page for the browser's own error.
  document.addEventListener("click", (event) => {
    if (!away() || !event.target.closest("a[href]")) return;
    event.preventDefault();
    toast(`${WAY_BACK} first.`);
  });
  next = setTimeout(poll, POLL_MS);
}
