// The rules form. It notes which settings the table chose for itself, and asks the server for the rest.
//
// `data-sets` on a choice gives the fields that it fills in. A null leaves that one to the rule book.

import { ask } from "../net.js";
import { announceChange, fillIn } from "./values.js";

/** @param {HTMLFormElement} form */
export function trackOwnRules(form) {
  const own = form.querySelector("[data-follow-on]");
  if (!(own instanceof HTMLInputElement)) return;
  let asked = 0;

  /** @param {Record<string, string | null>} values */
  const fillInOnly = (values) =>
    fillIn(
      form,
      Object.fromEntries(
        Object.entries(values).flatMap(([name, value]) => (value === null ? [] : [[name, [value]]])),
      ),
    );

  /** @param {Record<string, string | null>} sets */
  const choose = async (sets) => {
    const names = new Set([...own.value.split(" "), ...Object.keys(sets)]);
    own.value = [...names].filter((name) => name && sets[name] !== null).join(" ");
    const mine = ++asked;
    const answer = await ask(String(own.dataset.followOn), { form: new FormData(form) }).catch(() => null);
    if (mine !== asked || !answer?.ok) return;
    fillInOnly(JSON.parse(answer.text));
    announceChange(form);
  };

  /** @param {Event} event */
  const note = ({ type, target }) => {
    if (!(target instanceof HTMLElement) || (type === "click") !== target instanceof HTMLButtonElement)
      return;
    if (target.dataset.sets) {
      const sets = JSON.parse(target.dataset.sets);
      // Choices that come to a named book are not lost by leaving it.
      if (target.matches("[name=book]") && !form.querySelector("output")?.value) own.value = "";
      fillInOnly(sets);
      choose(sets);
    } else if ("setting" in target.dataset) choose({ [String(target.getAttribute("name"))]: "" });
  };

  // In the capture phase, so that the form's draft is saved after this.
  for (const type of ["input", "click"]) form.addEventListener(type, note, { capture: true });
}
