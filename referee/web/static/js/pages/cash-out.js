// The script of the cash-out page, which stays current and has a form for part of a payment.

import { startLive } from "../core/live.js";
import { startPage } from "../core/page.js";
import { startForms } from "../forms/forms.js";

startForms();
startLive();
startPage();
