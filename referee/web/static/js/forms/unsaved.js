// Marks a Save button while its form has changes, and asks before one of the page's links throws them away.
//
// The phone's own Back is left alone, and discards them. It never leads to a form that the back arrow has left.

import { button, el, fill, onClick } from "../core/dom.js";
import { isOffline } from "../core/http.js";
import { navigate, openSheet } from "../core/sheets.js";

const MARK = "[data-unsaved]";

/**
 * @param {HTMLFormElement} form
 * @param {boolean} hasChanges
 */
export function markUnsaved(form, hasChanges) {
  const save = [...form.elements].find((each) => each.matches("button") && /^\s*Save/.test(each.textContent));
  if (!save || hasChanges === Boolean(save.querySelector(MARK))) return;
  if (!hasChanges) return save.querySelector(MARK)?.remove();
  save.ariaLabel ??= save.textContent.trim();
  save.append(
    el("span", { class: "pill warning", "data-unsaved": "", "aria-hidden": true }, "Not saved yet"),
  );
}

export function askBeforeLeaving() {
  onClick("#screen a[href]:not([download])", (link, event) => {
    if (isOffline()) return; // With no connection, the page doesn't follow links.
    const save = document.querySelector(MARK)?.closest("button");
    const replace = link.matches(".screen:has(> .bottom-bar [form]) > .top-bar > a");
    if (!save && !replace) return;
    event.preventDefault();
    const leave = () => navigate(String(link.getAttribute("href")), { replace });
    if (!save) return leave();
    const { footer, close } = openSheet("Save your changes?");
    const submit = () => {
      close();
      save.form?.requestSubmit(save);
    };
    fill(footer, button("Don't save", leave), button("Save", submit, "primary"));
  });
}
