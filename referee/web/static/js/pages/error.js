// The error page. If it stands for a deleted match, it gives way once that match is restored.

import { request } from "../core/http.js";
import { startPage } from "../core/page.js";
import { startForms } from "../forms/forms.js";

const RETRY_MS = 3000;

async function reloadIfRestored() {
  if (!document.hidden && (await request(location.href))?.status === 200) location.reload();
  else setTimeout(reloadIfRestored, RETRY_MS);
}

if (document.querySelector("[data-retry]")) setTimeout(reloadIfRestored, RETRY_MS);
startForms();
startPage();
