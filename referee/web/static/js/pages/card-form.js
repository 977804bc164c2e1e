// The script of a page whose forms have fields that hold cards.

import { startCardFields } from "../cards/card-fields.js";
import { startPage } from "../core/page.js";
import { startForms } from "../forms/forms.js";

startForms();
startCardFields();
startPage();
