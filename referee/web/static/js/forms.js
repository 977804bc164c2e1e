// Forms are sent in the background, so that a refusal or a sleeping laptop leaves them as they were.

import { $, $$, el, emit, go, listen, onClick, sending } from "./dom.js";
import { drawCardFields, setField } from "./fields.js";
import { draftKey, forget, keep, recall } from "./kept.js";
import { ask } from "./net.js";
import { showRefusal } from "./outbox.js";
import { tell } from "./sheets.js";

const formKey = () => draftKey("form");
const draftFields = (form) => $$("[name]:not([data-fresh])", form);
const isTicked = (field) => field.type === "radio" || field.type === "checkbox";
let asked = 0;

function restore(form) {
  // Coming back later is a new dispute, and must not be ruled on with the last one's cards.
  const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (isNewVisit && recall(draftKey("ruled"))) forget(formKey());
  const saved = recall(formKey());
  const fields = draftFields(form);
  if (saved?.length !== fields.length) return;
  fields.forEach((field, place) => (field[isTicked(field) ? "checked" : "value"] = saved[place]));
}

function changed(form) {
  // data-above="turn 3" shows an element only while the field `turn` is above 3.
  for (const element of $$("[data-above]", form)) {
    const [name, floor] = element.dataset.above.split(" ");
    element.hidden = Number(form.elements[name].value) <= Number(floor);
  }
  drawCardFields();
  if ("verdict" in form.dataset) askVerdict(form);
}

async function askVerdict(form) {
  const mine = ++asked;
  const verdict = $("#verdict");
  verdict.inert = true; // The old verdict is not about what is entered now.
  const answer = await ask(location.href, { form: new FormData(form) }).catch(() => null);
  if (mine !== asked) return;
  verdict.inert = false;
  if (answer?.ok) verdict.innerHTML = answer.text;
  else verdict.replaceChildren(answer ? el("p.fault", {}, answer.error.message) : "");
  if (!answer) setTimeout(() => mine === asked && askVerdict(form), 1500);
  keep(draftKey("ruled"), Boolean($(".reason", verdict)));
  if (!$(".verdict", verdict)) return;
  verdict.scrollIntoView({ block: "nearest" });
  emit("news", {
    speech: $$("h2, .reason", verdict)
      .map((part) => part.textContent)
      .join(". "),
  });
}

async function submit(event) {
  event.preventDefault();
  const form = event.target;
  if ("verdict" in form.dataset || "sending" in document.body.dataset) return;
  sending(true);
  try {
    const body = new FormData(form);
    const upload = form.enctype === "multipart/form-data";
    const answer = await ask(form.action, {
      form: upload ? body : new URLSearchParams(body),
      seconds: upload ? 600 : 8,
    });
    if (answer.error) return refused(form, answer.error);
    const { next, notice } = JSON.parse(answer.text);
    forget(formKey());
    if (notice) keep("notice", notice);
    go(next);
  } catch (error) {
    tell("Not sent", `${error.message} What you entered is still here.`);
  } finally {
    sending(false);
  }
}

function refused(form, error) {
  // Having been told what changed, whoever sends it again means it.
  if (form.elements.version && "version" in error.details)
    form.elements.version.value = error.details.version;
  if (error.code === "request_reused") form.elements.request_id.value += "+";
  showRefusal(error, [formKey()], "Back");
}

export function startForms() {
  document.addEventListener("submit", submit);
  onClick("[data-fill]", (button) => setField(button.dataset.fill, button.dataset.card));
  const notice = recall("notice");
  forget("notice");
  if (notice) $("main").prepend(el("p.fault", { role: "status" }, notice));
  const form = $("form[data-draft]");
  if (!form) return;
  const save = () =>
    keep(
      formKey(),
      draftFields(form).map((field) => (isTicked(field) ? field.checked : field.value)),
    );
  form.addEventListener("input", save);
  form.addEventListener("change", () => {
    save();
    changed(form);
  });
  form.addEventListener("reset", () => {
    for (const field of $$(".card-field input", form)) field.value = "";
    forget(formKey());
    setTimeout(() => changed(form)); // The other fields are reset only after this event.
  });
  listen("refused", () => changed(form));
  restore(form);
  changed(form);
}
