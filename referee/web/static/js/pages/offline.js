// The script of the page that the service worker opens with no connection.

import { listen } from "../core/dom.js";
import { isOffline, request } from "../core/http.js";
import { startPage } from "../core/page.js";
import { entries } from "../core/queue.js";
import { navigate } from "../core/sheets.js";
import { phoneStorage } from "../core/storage.js";
import { startLocalScreen } from "../offline/local-screen.js";

/** Returns this phone's game, or a real game that this phone has scored in since. */
function gameInProgress() {
  /** @type {import("../offline/scoring.js").Game | undefined} */
  const saved = phoneStorage.get("game in progress");
  const last = entries().findLast(({ sync }) => sync?.game?.isReal);
  return last && last.at > (saved?.playedAt ?? 0) ? last.sync?.game : saved;
}

const game = gameInProgress();
const wanted = location.pathname + location.search;
// A link to join has to be opened even if this phone has a game.
if (game) startLocalScreen(game, location.pathname === "/join" ? wanted : undefined);
startPage();

if (!game) {
  const leave = () =>
    isOffline() || navigate(location.pathname === "/offline" ? "/" : wanted, { replace: true });
  listen("connection", leave);
  request("/health").then(leave);
}
