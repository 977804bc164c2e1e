// The rules form. It notes which settings the table chose for itself, and asks the server for the rest.

import { ask } from "../net.js";
import { announceChange, fillIn } from "./values.js";

/** @param {HTMLFormElement} form */
export function trackOwnRules(form) {
  const own = form.querySelector("[data-follow-on]");
  if (!(own instanceof HTMLInputElement)) return;
  let asked = 0;

  /**
   * @param {string[]} names
   * @param {boolean} isOwn
   */
  const mark = (names, isOwn) => {
    const others = own.value.split(" ").filter((name) => name && !names.includes(name));
    own.value = [...others, ...(isOwn ? names : [])].join(" ");
  };

  /** @param {Event} event */
  const note = ({ target }) => {
    if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
    const governed = target.closest("[data-governs]")?.getAttribute("data-governs")?.split(" ") ?? [];
    const { sets, setting } = target.dataset;
    if (sets) fillIn(form, Object.fromEntries(governed.map((name) => [name, [sets]])));
    mark(governed, Boolean(sets));
    if (setting !== undefined) mark([target.name], true);
    if (governed.length || setting !== undefined || target.name === "preset") followOn();
  };

  const followOn = async () => {
    const mine = ++asked;
    const answer = await ask(String(own.dataset.followOn), { form: new FormData(form) }).catch(() => null);
    if (mine !== asked || !answer?.ok) return;
    const following = Object.entries(JSON.parse(answer.text));
    fillIn(form, Object.fromEntries(following.map(([name, value]) => [name, [value]])));
    announceChange(form);
  };

  // In the capture phase, so that the form's draft is saved after this.
  form.addEventListener("input", note, { capture: true });
}
