// Keeps what was changed in a form, and only that, so that a reload shows the rest as it now stands.

import { clearDraft, draft, pageDrafts } from "../entry/drafts.js";
import { announceChange, fieldsOf, fillIn, valuesOf } from "./values.js";

/** @param {HTMLFormElement} form */
export const draftOf = (form) => draft(form.getAttribute("action") ?? "form");

/** @param {HTMLFormElement} form */
export function keepChanges(form) {
  const kept = draftOf(form);
  // A field kept apart is a choice for every page of its kind, and outlasts "Start again".
  const apart = draft("apart", null, "drafts kept apart");
  const fields = (/** @type {boolean} */ isApart) =>
    fieldsOf(form).filter((field) => "keptApart" in field.dataset === isApart);
  const served = valuesOf(fields(false));

  function save() {
    const changed = Object.entries(valuesOf(fields(false))).filter(
      ([name, values]) => JSON.stringify(values) !== JSON.stringify(served[name]),
    );
    if (changed.length) kept.save(Object.fromEntries(changed));
    else kept.clear();
  }

  if ("setsAside" in form.dataset) setLastRulingAside(form);
  fillIn(form, { ...kept.read(), ...apart.read() });
  for (const field of fields(true)) field.addEventListener("change", () => apart.save(valuesOf([field])));
  form.addEventListener("input", save);
  form.addEventListener("change", save);
  form.addEventListener("reset", (event) => {
    event.preventDefault();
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
