// Asks the server what a form's fields come to, as they change.

import { request } from "../core/http.js";
import { fieldsOf, valuesOf } from "./fields.js";
import { changedValues } from "./forms.js";

/**
 * Posts some of a form's fields whenever they change, and shows the reply to the latest request.
 * @param {HTMLFormElement} form It must be tracked already, so that a restored draft counts as a change.
 * @param {string} url A route that stores nothing.
 * @param {(name: string) => boolean} isRelevant
 * @param {(reply: any) => unknown} show It is given null if there is no usable reply.
 */
export function startPreview(form, url, isRelevant, show) {
  const current = () => Object.entries(valuesOf(fieldsOf(form))).filter(([name]) => isRelevant(name));
  let asked = Object.keys(changedValues(form)).some(isRelevant) ? "" : JSON.stringify(current());

  async function update() {
    const mine = JSON.stringify(current());
    if (mine === asked) return;
    asked = mine;
    const body = new FormData();
    for (const [name, values] of current()) for (const value of values) body.append(name, value);
    const reply = await request(url, { form: body });
    if (mine !== asked) return;
    if (reply?.status !== 200) asked = "";
    show(reply?.status === 200 ? JSON.parse(reply.text) : null);
  }

  for (const type of ["input", "change"]) form.addEventListener(type, update);
  update();
}
