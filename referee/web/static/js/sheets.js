// Sheets that slide over the page. The one that was open comes back after a reload.

import { $, $$, el, onClick } from "./dom.js";
import { draft } from "./entry/drafts.js";

const openers = {};
let opened;

export function sheet(title) {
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
    if (!$("dialog[open]")) opened?.clear();
  });
  document.body.append(dialog);
  dialog.showModal();
  return { dialog, body, footer, close: () => dialog.close() };
}

export function closeSheets(butThoseWith) {
  opened?.clear();
  for (const dialog of $$("dialog[open]")) if (!butThoseWith || !$(butThoseWith, dialog)) dialog.close();
}

export function tell(title, message) {
  const { body, footer, close } = sheet(title);
  body.append(el("p", { role: "alert" }, message));
  footer.append(el("button", { onclick: close }, "OK"));
}

/** Names the sheets that `data-open` can ask for. */
export const register = (named) => Object.assign(openers, named);

export function open(name, args = {}, file = null) {
  closeSheets();
  opened = draft("open");
  opened.save({ name, args });
  openers[name](args, file);
}

export function startSheets() {
  const argsOf = (element) => JSON.parse(element.dataset.args ?? "{}");
  onClick("button[data-open]", (button) => open(button.dataset.open, argsOf(button)));
  onClick("[data-dialog]", (button) => document.getElementById(button.dataset.dialog).showModal());
  onClick("[data-close]", (button) => button.closest("dialog").close());
  onClick("[data-tell]", (button) => tell("The wait", button.dataset.tell));
  onClick("dialog", (dialog, event) => event.target === dialog && dialog.close());
  // The page may be redrawn while the camera is up, so the listener goes on the input itself.
  onClick("input[data-open]", (input) => {
    input.onchange = () => {
      if (input.files[0]) open(input.dataset.open, argsOf(input), input.files[0]);
      input.value = "";
    };
  });
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") draft("open").clear();
  const wasOpen = draft("open").read();
  try {
    if (wasOpen) open(wasOpen.name, wasOpen.args);
  } catch {
    closeSheets(); // What it was about has since been undone.
  }
}
