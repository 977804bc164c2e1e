// The script of the scoreboard.

import { byId, listen } from "../core/dom.js";
import { startLive } from "../core/live.js";
import { startPage } from "../core/page.js";
import { startSounds } from "../table/sounds.js";
import { startTimer } from "../table/timer.js";
import { startWakeLock } from "../table/wake-lock.js";

/** Names the table on screen in both addresses, so that the screen stays with it, even after a reload. */
function keepTable() {
  const { page, live } = byId("addresses").dataset;
  byId("screen").dataset.live = live;
  if (page !== location.pathname + location.search) history.replaceState(history.state, "", page);
}

keepTable();
listen("screen", keepTable);
startSounds();
startTimer();
startWakeLock();
startLive();
startPage();
