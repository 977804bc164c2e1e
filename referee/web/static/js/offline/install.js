// Prepares the app to reopen with no connection: the service worker, and a copy of this phone's game.
// Every page loads this where browsers allow a service worker, which takes https.

import { listen, pageData } from "../core/dom.js";
import { request } from "../core/http.js";
import { phoneStorage } from "../core/storage.js";

/** pages/offline.js reads this. */
const SAVED_GAME = "game in progress";
const NO_ACCESS = [401, 403];

let latestRefresh = 0;

/** A table's current game is this phone's own once it's open, and its page has the state. Any other page asks for it. */
function saveShownGame() {
  const state = pageData("state");
  if (!state?.isCurrent) return fetchGame();
  latestRefresh++;
  save(state);
}

async function fetchGame() {
  const refresh = ++latestRefresh;
  const reply = await request("/offline/game");
  if (refresh !== latestRefresh || !reply) return;
  if (!reply.refusal) save(JSON.parse(reply.text));
  else if (NO_ACCESS.includes(reply.status)) save(null);
}

/** @param {import("./scoring.js").Game | null} game */
function save(game) {
  // With no room for this copy, an older one would be a wrong score.
  if (!game || !phoneStorage.set(SAVED_GAME, game)) phoneStorage.remove(SAVED_GAME);
}

/** The connection may drop between a write and the next copy, so the old copy is marked first. */
function replaceGame() {
  const game = phoneStorage.get(SAVED_GAME);
  if (game) save({ ...game, mayBeOutdated: true });
  fetchGame();
}

export function install() {
  navigator.serviceWorker.register("/service-worker.js").catch(() => {}); // Refused under a self-signed certificate.
  listen("synced", ({ from, game }) => phoneStorage.get(SAVED_GAME)?.match === from && save(game));
  if ("visitor" in document.body.dataset) return;
  listen("synced", fetchGame);
  listen("screen", saveShownGame);
  listen("accepted", ({ reply }) => reply.etag || replaceGame()); // A reply with an ETag updates the screen.
  saveShownGame();
}
