// The choices under "This phone" in the menu.

import { recallRun } from "../camera/run.js";
import { onClick } from "../dom.js";
import { keep, recall } from "../kept.js";

/** @typedef {"speak" | "awake"} Preference */

/**
 * Until someone chooses, every phone stays on, and only the one that is the camera speaks.
 * @param {Preference} name
 * @returns {boolean}
 */
export const prefers = (name) => recall(`prefers ${name}`) ?? (name === "awake" || recallRun() !== null);

/**
 * @param {Preference} name
 * @param {() => void} onChange
 */
export function offerPreference(name, onChange) {
  const box = document.querySelector(`[data-preference="${name}"]`);
  if (!(box instanceof HTMLInputElement)) return;
  onClick('[data-dialog="menu"]', () => Object.assign(box, { checked: prefers(name) }));
  box.addEventListener("change", () => {
    keep(`prefers ${name}`, box.checked, { forGood: true });
    onChange();
  });
}
