// The script of a page that has no forms and does not update itself.

import { startPage } from "../core/page.js";

startPage();
