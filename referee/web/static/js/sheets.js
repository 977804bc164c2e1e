// Sheets that slide over the page. The one that was open comes back after a reload.

import { $, $$, el, onClick } from "./dom.js";
import { draftKey, forget, keep, recall } from "./kept.js";

const openers = {};

/** `onDismiss` is called when the sheet is put away by hand, rather than because its job is done. */
export function sheet(title, onDismiss) {
  const body = el("div.sheet-body");
  const footer = el("footer");
  const close = el("button.icon", { "data-close": "", "aria-label": "Close" }, "×");
  const dialog = el(
    "dialog.sheet",
    { "aria-label": title },
    el("header", {}, el("h2", {}, title), close),
    body,
    footer,
  );
  dialog.addEventListener("close", () => {
    dialog.remove();
    if (!$("dialog[open]")) forget(draftKey("open"));
  });
  dialog.addEventListener("cancel", onDismiss);
  document.body.append(dialog);
  dialog.showModal();
  return { dialog, body, footer, close: () => dialog.close() };
}

export function closeSheets() {
  forget(draftKey("open"));
  for (const dialog of $$("dialog[open]")) dialog.close();
}

/** A message, with buttons for the ways on. */
export function tell(title, message, ways = [], dismiss = "OK") {
  const { body, footer, close } = sheet(title);
  const button = ({ label, run }, place) => {
    const onclick = () => {
      close();
      run();
    };
    return el(place ? "button" : "button.primary", { onclick }, label);
  };
  body.append(el("p", { role: "alert" }, message), ...ways.map(button));
  footer.append(el("button", { onclick: close }, dismiss));
}

/** Names the sheets that `data-open` can ask for. */
export const register = (named) => Object.assign(openers, named);

export function open(name, args = {}, file = null) {
  closeSheets();
  keep(draftKey("open"), { name, args });
  openers[name](args, file);
}

function dismiss(dialog) {
  dialog.dispatchEvent(new Event("cancel"));
  dialog.close();
}

export function startSheets() {
  const argsOf = (element) => JSON.parse(element.dataset.args ?? "{}");
  onClick("button[data-open]", (button) => open(button.dataset.open, argsOf(button)));
  onClick("[data-dialog]", (button) => document.getElementById(button.dataset.dialog).showModal());
  onClick("[data-close]", (button) => dismiss(button.closest("dialog")));
  onClick("[data-tell]", (button) => tell("The wait", button.dataset.tell));
  onClick("dialog", (dialog, event) => event.target === dialog && dismiss(dialog));
  // The page may be redrawn while the camera is up, so the listener goes on the input itself.
  onClick("input[data-open]", (input) => {
    input.onchange = () => {
      if (input.files[0]) open(input.dataset.open, argsOf(input), input.files[0]);
      input.value = "";
    };
  });
  const wasOpen = recall(draftKey("open"));
  try {
    if (wasOpen) open(wasOpen.name, wasOpen.args);
  } catch {
    closeSheets(); // What it was about has since been undone.
  }
}
