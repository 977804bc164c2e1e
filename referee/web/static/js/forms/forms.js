// Keeps a draft of each form, and submits it through the queue, so that a refusal leaves it as it was.
//
//   data-only-changes       sends only the fields that the user changed
//   data-needs-connection   is tried once and never queued
//   data-no-draft           keeps no draft, as for a secret
//   data-basis="7"          what else the draft is based on, besides the values that the server gave it
//   data-next="/url"        where to go if a prompt's option is accepted in its place
//   data-confirm="Sure?"    on the form or its button, asks first

import { listen } from "../core/dom.js";
import { clearDrafts, draft } from "../core/drafts.js";
import { NO_CONNECTION, request } from "../core/http.js";
import { clearFieldError, showRefusal } from "../core/prompts.js";
import { enqueue, entries, isMadeHere } from "../core/queue.js";
import { navigate, showMessage } from "../core/sheets.js";
import { isConfirmed, labelOf, sayWaiting, shownVersion } from "../core/writes.js";
import { fieldsOf, notifyChange, setValues, showWhatApplies, valuesOf } from "./fields.js";
import { askBeforeLeaving, markUnsaved } from "./unsaved.js";

const UPLOAD_SECONDS = 600;

/** The values that each form came with. @type {WeakMap<HTMLFormElement, import("./fields.js").Values>} */
const initialValues = new WeakMap();

/** @param {HTMLFormElement} form */
const draftName = (form) => `form ${form.getAttribute("id") ?? form.getAttribute("action") ?? ""}`;

/**
 * Returns the fields whose values differ from those that the form came with.
 * @param {HTMLFormElement} form
 */
export function changedValues(form) {
  const initial = initialValues.get(form) ?? {};
  const current = Object.entries(valuesOf(fieldsOf(form)));
  return Object.fromEntries(
    current.filter(([name, values]) => JSON.stringify(values) !== JSON.stringify(initial[name])),
  );
}

/**
 * Returns what the form sends. That never includes a field in a hidden part of it.
 * @param {HTMLFormElement} form
 * @returns {[string, string][]}
 */
export function formFields(form) {
  const changed = changedValues(form);
  const onlyChanges = "onlyChanges" in form.dataset;
  const sent = fieldsOf(form).filter(
    (field) =>
      !field.closest("[hidden]") &&
      !field.matches(":disabled") &&
      (!onlyChanges || field.type === "hidden" || Object.hasOwn(changed, field.name)),
  );
  return Object.entries(valuesOf(sent)).flatMap(([name, values]) => {
    // An empty value tells a box that was unchecked from one that was left alone.
    const listed = values.length || !onlyChanges ? values : [""];
    return listed.map((value) => /** @type {[string, string]} */ ([name, value]));
  });
}

/**
 * Restores the form's draft and keeps it current.
 * @param {HTMLFormElement} form
 */
function trackForm(form) {
  const initial = valuesOf(fieldsOf(form));
  initialValues.set(form, initial);
  const stored = draft(draftName(form), [initial, form.dataset.basis]);
  const show = () => {
    showWhatApplies(form);
    markUnsaved(form, Object.keys(changedValues(form)).length > 0);
  };
  const update = () => {
    show();
    if (!("noDraft" in form.dataset)) stored.save(changedValues(form));
  };
  setValues(form, stored.read() ?? {});
  show();
  for (const type of ["input", "change"]) form.addEventListener(type, update);
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    clearDrafts();
    clearFieldError();
    setValues(form, initial);
    notifyChange(form);
  });
}

/** @param {SubmitEvent} event */
async function submit(event) {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || !(form instanceof HTMLFormElement) || form.getAttribute("method") !== "post")
    return;
  event.preventDefault();
  if (!(await isConfirmed(submitter?.dataset.confirm ? submitter : form))) return;
  const url =
    submitter?.getAttribute("formaction") ??
    form.getAttribute("action") ??
    location.pathname + location.search;
  if (form.enctype === "multipart/form-data") return upload(url, form);
  const waiting = entries().find((entry) => entry.url === url && (isMadeHere(entry) || entry.isDelayed));
  if (waiting?.isDelayed) sayWaiting(waiting);
  if (waiting) return;
  const fields = formFields(form);
  if (submitter instanceof HTMLButtonElement && submitter.name)
    fields.push([submitter.name, submitter.value]);
  enqueue({
    url,
    form: fields,
    label: form.dataset.label ?? labelOf(submitter ?? form),
    version: shownVersion(),
    drafts: [draftName(form)],
    next: form.dataset.next,
    needsConnection: "needsConnection" in form.dataset,
  });
}

/**
 * A file is too large to queue.
 * @param {string} url
 * @param {HTMLFormElement} form
 */
async function upload(url, form) {
  const body = new FormData(form);
  form.inert = true;
  document.body.toggleAttribute("data-uploading", true);
  const reply = await request(url, { form: body, timeoutSeconds: UPLOAD_SECONDS });
  form.inert = false;
  if (!reply) showMessage("The file wasn't sent", NO_CONNECTION);
  else if (reply.refusal) showRefusal(reply.refusal);
  else {
    const { next, notice } = JSON.parse(reply.text);
    navigate(next, { replace: true, notice });
  }
  document.body.toggleAttribute("data-uploading", false);
}

/**
 * Enter moves to the next text field, and submits only a form that has a single one.
 * @param {KeyboardEvent} event
 */
function focusNextField(event) {
  const { key, target } = event;
  if (key !== "Enter" || event.defaultPrevented || !(target instanceof HTMLInputElement) || !target.form)
    return;
  const isTyped = (/** @type {Element} */ field) =>
    field.matches('input:is(:not([type]), [type="text"], [type="number"])');
  const fields = fieldsOf(target.form).filter(
    (field) => field.type !== "hidden" && !field.closest("[hidden]"),
  );
  if (!isTyped(target) || fields.length === 1) return;
  event.preventDefault();
  const next = fields.slice(fields.indexOf(target) + 1).find(isTyped);
  if (next) next.focus();
  else target.blur();
}

export function startForms() {
  for (const form of document.forms) trackForm(form);
  askBeforeLeaving();
  document.addEventListener("submit", submit);
  document.addEventListener("input", clearFieldError);
  document.addEventListener("keydown", focusNextField);
  // The user has been told what changed, so submitting again means it.
  listen("refused", ({ entry, refusal }) => {
    if (isMadeHere(entry) && entry.form && refusal.version != null) {
      document.querySelector("main")?.setAttribute("data-version", refusal.version);
    }
  });
}
