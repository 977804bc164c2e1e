// Starts what every page has. A page's own module calls `startPage` once its listeners are in place.

import { listen } from "./dom.js";
import { canReopen, isOffline, request } from "./http.js";
import { startSheets, toast } from "./sheets.js";
import { startTapGuard } from "./tap-guard.js";
import { startWrites } from "./writes.js";

const YEAR_SECONDS = 365 * 24 * 60 * 60;
const RECONNECT_MS = 3000;

// The server needs the time zone to know when "tonight" began. It is set before any request is made.
const zone = encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone);
// biome-ignore lint/suspicious/noDocumentCookie: plain http has no cookie store.
document.cookie = `tonk_zone=${zone}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;

export function startPage() {
  startTapGuard();
  stayWhileOffline();
  startSheets();
  startWrites();
  formatTimes();
  listen("screen", formatTimes);
  // A page that Back restores from memory would show an old score, and a form that was abandoned.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  delete document.body.dataset.loading;
  document.body.dataset.ready = "";
}

/** Shows each `<time>` in the phone's own format. */
function formatTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
  }
}

/** Leaving with no connection would swap this page for the browser's own error. */
function stayWhileOffline() {
  addEventListener("beforeunload", (event) => isOffline() && !canReopen() && event.preventDefault());
  setInterval(() => isOffline() && !document.hidden && request("/health"), RECONNECT_MS);
  document.addEventListener("click", (event) => {
    if (!isOffline() || !(event.target instanceof Element && event.target.closest("a[href]"))) return;
    event.preventDefault();
    toast("That page needs a connection.");
  });
}
