// The script of the scoreboard.

import { startLive } from "../core/live.js";
import { startPage } from "../core/page.js";
import { startSounds } from "../table/sounds.js";
import { startTimer } from "../table/timer.js";
import { startWakeLock } from "../table/wake-lock.js";

startSounds();
startTimer();
startWakeLock();
startLive();
startPage();
