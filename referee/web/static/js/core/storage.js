// JSON in the browser's storage, which may be full or turned off.
//
// Local storage outlives releases, so each value stays wrapped as `{ value }`, the way that 1.1 wrote it.

/** @param {() => Storage} area */
function jsonStorage(area) {
  return {
    /**
     * @param {string} key
     * @returns {any} Undefined if there is no such value.
     */
    get: (key) => attempt(() => JSON.parse(area().getItem(key) ?? "{}").value),

    /**
     * @param {string} key
     * @param {unknown} value
     * @returns {boolean} Whether the value was stored.
     */
    set: (key, value) => attempt(() => area().setItem(key, JSON.stringify({ value })) ?? true) ?? false,

    /** @param {string} key */
    remove: (key) => attempt(() => area().removeItem(key)),

    /** @param {string} prefix */
    keys: (prefix) => (attempt(() => Object.keys(area())) ?? []).filter((key) => key.startsWith(prefix)),
  };
}

/**
 * @template Result
 * @param {() => Result} action
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const phoneStorage = jsonStorage(() => localStorage);
export const tabStorage = jsonStorage(() => sessionStorage);

/** @typedef {"sound" | "speak" | "awake"} Preference A switch under Settings. */

/**
 * @param {Preference} name
 * @returns {boolean} Until someone chooses, the screen stays on, and only the camera's phone speaks.
 */
export const prefers = (name) =>
  phoneStorage.get(`prefers ${name}`) ??
  (name === "awake" || (name === "speak" && Boolean(tabStorage.get("camera"))));

/**
 * @param {Preference} name
 * @param {boolean} isOn
 */
export const setPreference = (name, isOn) => phoneStorage.set(`prefers ${name}`, isOn);
