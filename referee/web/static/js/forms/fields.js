// Reads and writes a form's fields, and shows only the parts of it that apply.
//
//   data-when="ending caught"     shown while the field `ending` has one of those values
//   data-unless="ending redeal"   hidden while it does
//   data-above="seats 3"          shown while `seats` is above 3

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */
/** @typedef {Record<string, string[]>} Values */

/** @type {Record<string, (value: string, operands: string[]) => boolean>} */
const CONDITIONS = {
  when: (value, operands) => operands.includes(value),
  unless: (value, operands) => !operands.includes(value),
  above: (value, [floor]) => Number(value) > Number(floor),
};

/**
 * @param {HTMLFormElement} form
 * @returns {Field[]}
 */
export const fieldsOf = (form) =>
  /** @type {Field[]} */ (
    [...form.elements].filter((field) =>
      field.matches(':is(input, select, textarea)[name]:not([type="file"])'),
    )
  );

/**
 * @param {Field} field
 * @returns {field is HTMLInputElement & { type: "radio" | "checkbox" }}
 */
const isCheckable = (field) => field.type === "radio" || field.type === "checkbox";

/** @param {Field[]} fields */
export function valuesOf(fields) {
  /** @type {Values} */
  const values = {};
  for (const field of fields) {
    values[field.name] ??= [];
    if (!isCheckable(field) || field.checked) values[field.name].push(field.value);
  }
  return values;
}

/**
 * Sets the fields that `values` names. Call `notifyChange` afterward, unless a change is being handled.
 * @param {HTMLFormElement} form
 * @param {Values} values
 */
export function setValues(form, values) {
  for (const field of fieldsOf(form).filter(({ name }) => Object.hasOwn(values, name))) {
    if (isCheckable(field)) field.checked = values[field.name].includes(field.value);
    else field.value = values[field.name][0] ?? "";
  }
}

/** @param {HTMLFormElement} form */
export const notifyChange = (form) => form.dispatchEvent(new Event("change", { bubbles: true }));

/** @param {HTMLFormElement} form */
export function showWhatApplies(form) {
  const values = valuesOf(fieldsOf(form));
  for (const [kind, holds] of Object.entries(CONDITIONS)) {
    for (const part of form.querySelectorAll(`[data-${kind}]`)) {
      const [name, ...operands] = String(part.getAttribute(`data-${kind}`)).split(" ");
      part.toggleAttribute("hidden", !holds(values[name]?.[0], operands));
    }
  }
}

/**
 * Runs the action on Enter, in place of moving to the next field.
 * @param {HTMLInputElement} field
 * @param {() => unknown} action
 */
export function onEnter(field, action) {
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    action();
  });
}
