// The script of the dispute page.

import { startCardFields } from "../cards/card-fields.js";
import { startPage } from "../core/page.js";
import { prefers } from "../core/storage.js";
import { startDisputeForm } from "../dispute/form.js";
import { startVerdict } from "../dispute/verdict.js";
import { startForms } from "../forms/forms.js";
import { startSharing } from "../share/share.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("dispute"));

if (prefers("speak")) (await import("../table/speech.js")).startSpeech();
startForms();
startCardFields();
startDisputeForm(form);
startVerdict(form);
startSharing();
startPage();
