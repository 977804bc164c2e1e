// What this phone keeps through a reload: half-entered cards and forms, unsent taps, preferences.

const HALF_A_DAY = 12 * 60 * 60 * 1000;
const fallback = new Map(); // For a browser that has storage turned off.

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key))?.value ?? fallback.get(key);
  } catch {
    return fallback.get(key);
  }
}

export function keep(key, value, { forGood = false } = {}) {
  try {
    localStorage.setItem(key, JSON.stringify({ value, until: forGood ? null : Date.now() + HALF_A_DAY }));
  } catch {
    fallback.set(key, value);
  }
}

export function forget(key) {
  fallback.delete(key);
  try {
    localStorage.removeItem(key);
  } catch {}
}

export function forgetExpired() {
  try {
    for (const key of Object.keys(localStorage)) {
      if ((JSON.parse(localStorage.getItem(key)).until ?? Infinity) < Date.now()) forget(key);
    }
  } catch {}
}

/** What the server told this page about the match. */
export const state = () => JSON.parse(document.getElementById("state")?.textContent ?? "null");
