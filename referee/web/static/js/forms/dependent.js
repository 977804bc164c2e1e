// Parts of a form that depend on another of its fields.
//
//   data-above="turn 3"           shown while the field `turn` is above 3
//   data-when="ending caught"     shown while `ending` is one of those values
//   data-unless="ending redeal"   hidden while it is
//   data-unticks="sharing"        a change in here unticks `sharing`

import { fieldsOf, fillIn, valuesOf } from "./values.js";

/** @type {Record<string, (value: string, given: string[]) => boolean>} */
const SHOWS = {
  above: (value, [floor]) => Number(value) > Number(floor),
  when: (value, given) => given.includes(value),
  unless: (value, given) => !given.includes(value),
};

/** @param {HTMLFormElement} form */
export function showWhatApplies(form) {
  const values = valuesOf(fieldsOf(form));
  for (const [kind, shows] of Object.entries(SHOWS)) {
    for (const part of form.querySelectorAll(`[data-${kind}]`)) {
      const [name, ...given] = String(part.getAttribute(`data-${kind}`)).split(" ");
      const isHidden = !shows(values[name][0], given);
      part.toggleAttribute("hidden", isHidden);
      if (part instanceof HTMLFieldSetElement) part.disabled = isHidden; // So that it is not sent.
    }
  }
}

/** @param {HTMLFormElement} form */
export function untickOnChange(form) {
  for (const part of form.querySelectorAll("[data-unticks]")) {
    part.addEventListener("change", () => fillIn(form, { [String(part.getAttribute("data-unticks"))]: [] }));
  }
}
