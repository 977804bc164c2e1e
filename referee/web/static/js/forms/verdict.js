// A dispute is ruled on as it is entered, with no button to press.

import { el, emit } from "../dom.js";
import { draft } from "../entry/drafts.js";
import { ask } from "../net.js";
import { clearFieldFaults, showAtField } from "../refusals/at-field.js";

const RETRY_MS = 1500;
const TYPING_MS = 700;
let asked = 0;
let askedAbout = "";
/** @type {ReturnType<typeof setTimeout> | undefined} */
let typing;

const contentOf = (/** @type {HTMLFormElement} */ form) => JSON.stringify([...new FormData(form)]);

/**
 * Asks again once a total has been typed, and not for each digit. Leaving the field changes nothing, so the
 * tap that leaves it still finds the verdict there.
 * @param {HTMLFormElement} form
 * @param {boolean} isTyping
 */
export function refreshVerdict(form, isTyping = false) {
  if (contentOf(form) === askedAbout) return;
  clearTimeout(typing);
  askedAbout = "";
  asked++;
  document.getElementById("verdict")?.toggleAttribute("inert", true);
  if (isTyping) typing = setTimeout(() => askVerdict(form), TYPING_MS);
  else askVerdict(form);
}

/** @param {HTMLFormElement} form */
export async function askVerdict(form) {
  const verdict = document.getElementById("verdict");
  if (!verdict) return;
  const mine = ++asked;
  askedAbout = contentOf(form);
  verdict.inert = true; // The old verdict is not about what is entered now.
  const answer = await ask(location.href, { form: new FormData(form) }).catch(() => null);
  if (mine !== asked) return;
  verdict.inert = false;
  clearFieldFaults();
  verdict.innerHTML = answer?.ok ? answer.text : "";
  if (!answer) return void setTimeout(() => mine === asked && askVerdict(form), RETRY_MS);
  if (answer.error && !showAtField(answer.error)) verdict.append(el("p.fault", {}, answer.error.message));
  draft("ruled").save(Boolean(verdict.querySelector(".reason")));
  if (!verdict.querySelector(".verdict")) return;
  if (!document.activeElement?.matches("input[data-or]")) verdict.scrollIntoView({ block: "nearest" });
  const parts = [...verdict.querySelectorAll("h2, .reason, .fault")];
  emit("news", { speech: parts.map((part) => part.textContent).join(". ") });
}
