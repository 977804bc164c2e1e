// A dispute is ruled on as it is entered, with no button to press.

import { el, emit } from "../dom.js";
import { draft } from "../entry/drafts.js";
import { ask } from "../net.js";
import { showAtField } from "../refusals/at-field.js";

const RETRY_MS = 1500;
let asked = 0;

/** @param {HTMLFormElement} form */
export async function askVerdict(form) {
  const verdict = document.getElementById("verdict");
  if (!verdict) return;
  const mine = ++asked;
  verdict.inert = true; // The old verdict is not about what is entered now.
  const answer = await ask(location.href, { form: new FormData(form) }).catch(() => null);
  if (mine !== asked) return;
  verdict.inert = false;
  verdict.innerHTML = answer?.ok ? answer.text : "";
  if (!answer) return void setTimeout(() => mine === asked && askVerdict(form), RETRY_MS);
  if (answer.error && !showAtField(answer.error)) verdict.append(el("p.fault", {}, answer.error.message));
  draft("ruled").save(Boolean(verdict.querySelector(".reason")));
  if (!verdict.querySelector(".verdict")) return;
  verdict.scrollIntoView({ block: "nearest" });
  const parts = [...verdict.querySelectorAll("h2, .reason, .fault")];
  emit("news", { speech: parts.map((part) => part.textContent).join(". ") });
}
