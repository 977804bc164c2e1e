// The script of a game's history, of one of its hands, and of the leaderboard.

import { onClick } from "../core/dom.js";
import { startPage } from "../core/page.js";
import { startForms } from "../forms/forms.js";
import { copyText } from "../share/clipboard.js";
import { startSharing } from "../share/share.js";

onClick("[data-copy]", ({ dataset }) => copyText(String(dataset.copy)));
startSharing();
startForms();
startPage();
