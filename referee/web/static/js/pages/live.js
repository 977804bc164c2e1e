// The script of a page that only has to stay current.

import { startLive } from "../core/live.js";
import { startPage } from "../core/page.js";

startLive();
startPage();
