// What a person has put in a form's fields, by name.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement | HTMLOutputElement} Field */
/** @typedef {Record<string, string[]>} Values */

const FIELDS = ':is(input, select, textarea, output)[name]:not([data-fresh], [type="file"])';

/**
 * @param {HTMLFormElement} form
 * @returns {Field[]}
 */
export const fieldsOf = (form) => /** @type {Field[]} */ ([...form.querySelectorAll(FIELDS)]);

/**
 * @param {Field} field
 * @returns {field is HTMLInputElement & { type: "radio" | "checkbox" }}
 */
const isTicked = (field) => field.type === "radio" || field.type === "checkbox";

/** @param {Field[]} fields */
export function valuesOf(fields) {
  /** @type {Values} */
  const values = {};
  for (const field of fields) {
    values[field.name] ??= [];
    if (!isTicked(field) || field.checked) values[field.name].push(field.value);
  }
  return values;
}

/**
 * Leaves alone any field that `values` does not name.
 * @param {HTMLFormElement} form
 * @param {Values} values
 */
export function fillIn(form, values) {
  for (const field of fieldsOf(form).filter(({ name }) => name in values)) {
    if (isTicked(field)) field.checked = values[field.name].includes(field.value);
    else field.value = values[field.name][0];
  }
}

/**
 * Tells the page's other parts that a script has filled fields in.
 * @param {HTMLFormElement} form
 */
export const announceChange = (form) => form.dispatchEvent(new Event("change", { bubbles: true }));
