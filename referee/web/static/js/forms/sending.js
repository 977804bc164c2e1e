// A form is sent in the background, so that a refusal or a sleeping laptop leaves it as it was.

import { el, go, sending } from "../dom.js";
import { clearDraft, pageDrafts } from "../entry/drafts.js";
import { forget, keep, recall } from "../kept.js";
import { ask } from "../net.js";
import { queueRematch } from "../offline/start.js";
import { refused } from "../outbox.js";
import { tell } from "../sheets.js";
import { draftOf } from "./keeping.js";

const FORM_SECONDS = 8;
const UPLOAD_SECONDS = 600;

/** @param {SubmitEvent} event */
export async function sendForm(event) {
  event.preventDefault();
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || "verdict" in form.dataset) return;
  if ("sending" in document.body.dataset) return;
  // A form that is its page's only job takes the drafts of its sheets with it.
  const entered = form.hasAttribute("action") ? draftOf(form).key : pageDrafts();
  sending(true);
  const answer = await ask(form.action, bodyOf(form, submitter)).catch((/** @type {Error} */ error) =>
    "rematch" in form.dataset
      ? queueRematch()
      : tell("Not sent", `${error.message} What you entered is still here.`),
  );
  if (answer?.error) {
    // Having been told what changed, whoever sends it again means it.
    const version = form.elements.namedItem("version");
    if (version instanceof HTMLInputElement) version.value = String(answer.error.version ?? version.value);
    refused(answer.error, { drafts: [entered], next: form.dataset.next, back: "Back", within: form });
  } else if (answer) {
    const { next, notice } = JSON.parse(answer.text);
    clearDraft(entered);
    if (notice) keep("notice", notice);
    go(next);
  }
  sending(false);
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
function bodyOf(form, submitter) {
  const data = new FormData(form, submitter);
  if (form.enctype === "multipart/form-data") return { form: data, seconds: UPLOAD_SECONDS };
  const pairs = [...data].map(([name, value]) => [name, String(value)]);
  return { form: new URLSearchParams(pairs), seconds: FORM_SECONDS };
}

/** What the last page's form had to say on succeeding. */
export function showNotice() {
  const notice = recall("notice");
  forget("notice");
  const main = document.querySelector("main");
  if (!notice || !main) return;
  const said = el("p.fault", { role: "status" }, notice);
  if ("poll" in main.dataset)
    main.before(el("div.page", {}, said)); // A poll draws all that is inside anew.
  else main.prepend(said);
}
