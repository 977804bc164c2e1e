// The script of a page with ordinary forms.

import { startPage } from "../core/page.js";
import { startForms } from "../forms/forms.js";

startForms();
startPage();
