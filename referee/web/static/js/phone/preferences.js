// The choices under "This phone" in the menu.

import { keep, recall } from "../kept.js";

const DEFAULTS = { speak: false, awake: true };

/** @typedef {keyof typeof DEFAULTS} Preference */

/**
 * @param {Preference} name
 * @returns {boolean}
 */
export const prefers = (name) => recall(`prefers ${name}`) ?? DEFAULTS[name];

/**
 * @param {Preference} name
 * @param {() => void} onChange
 */
export function offerPreference(name, onChange) {
  const box = document.querySelector(`[data-preference="${name}"]`);
  if (!(box instanceof HTMLInputElement)) return;
  box.checked = prefers(name);
  box.addEventListener("change", () => {
    keep(`prefers ${name}`, box.checked, { forGood: true });
    onChange();
  });
}
