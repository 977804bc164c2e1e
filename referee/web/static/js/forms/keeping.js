// Keeps what was entered in a form, and only that, so that a reload shows the rest as it now stands.

import { clearDraft, draft, pageDrafts } from "../entry/drafts.js";
import { announceChange, fieldsOf, fillIn, valuesOf } from "./values.js";

/** @param {HTMLFormElement} form */
export const draftOf = (form) => draft(form.getAttribute("action") ?? "form");

/** @param {HTMLFormElement} form */
export function keepChanges(form) {
  const kept = draftOf(form);
  const served = valuesOf(fieldsOf(form));

  const touched = new Set(Object.keys(kept.read() ?? {}));

  /** @param {Event} event */
  function save({ type, target }) {
    if (type === "input" && target instanceof Element) touched.add(String(target.getAttribute("name")));
    const changed = Object.entries(valuesOf(fieldsOf(form))).filter(
      ([name, values]) => touched.has(name) || JSON.stringify(values) !== JSON.stringify(served[name]),
    );
    if (changed.length) kept.save(Object.fromEntries(changed));
    else kept.clear();
  }

  if ("setsAside" in form.dataset) setLastRulingAside(form);
  fillIn(form, kept.read() ?? {});
  form.addEventListener("input", save);
  form.addEventListener("change", save);
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    touched.clear();
    clearDraft(pageDrafts());
    fillIn(form, served);
    announceChange(form);
  });
  form.querySelector("[data-bring-back]")?.addEventListener("click", () => {
    fillIn(form, { ...served, ...draft("set-aside").read() });
    draft("set-aside").clear();
    announceChange(form);
  });
}

/**
 * Someone who comes from another page has a new dispute, which must not be mixed with the last one's cards.
 * @param {HTMLFormElement} form
 */
function setLastRulingAside(form) {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const isFromATab = document.referrer.startsWith(new URL(".", location.href).href);
  const last = draftOf(form).read();
  if (visit?.type !== "navigate" || isFromATab || !last || !draft("ruled").read()) return;
  clearDraft(pageDrafts());
  draft("set-aside").save(last);
}
