// The script of New game, and of the pages that change a game's players or rules.

import { startPage } from "../core/page.js";
import { startForms } from "../forms/forms.js";
import { startRulesEditor } from "../setup/rules-editor.js";
import { startSeatEditor } from "../setup/seat-editor.js";

startForms();
startSeatEditor();
startRulesEditor();
startPage();
