// The script of the dispute page.

import { startCardFields } from "../cards/card-fields.js";
import { startPage } from "../core/page.js";
import { startDisputeForm } from "../dispute/form.js";
import { startVerdict } from "../dispute/verdict.js";
import { startForms } from "../forms/forms.js";
import { startSharing } from "../share/share.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("dispute"));

startForms();
startCardFields();
startDisputeForm(form);
startVerdict(form);
startSharing();
startPage();
