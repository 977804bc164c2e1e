// Asks the server what a form's fields come to, as they change.

import { request } from "../core/http.js";
import { fieldsOf, valuesOf } from "../forms/fields.js";

/**
 * Returns a function that posts the form, and shows the reply unless it has been called again since.
 * @param {HTMLFormElement} form
 * @param {string} url A route that stores nothing.
 * @param {(reply: any) => unknown} show It is given null if there is no usable reply.
 */
export function previewer(form, url, show) {
  let latest = 0;
  return async () => {
    const mine = ++latest;
    const body = new FormData();
    for (const [name, values] of Object.entries(valuesOf(fieldsOf(form)))) {
      for (const value of values) body.append(name, value);
    }
    const reply = await request(url, { form: body });
    if (mine === latest) show(reply?.status === 200 ? JSON.parse(reply.text) : null);
  };
}
