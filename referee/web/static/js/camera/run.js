// Which match this tab is the camera of. It is the tab's and not the phone's, so that closing it ends it.

const KEY = "camera";

/** @typedef {{ url: string, token?: string }} Run */

/** @returns {Run | null} */
export const recallRun = () =>
  window.isSecureContext ? JSON.parse(sessionStorage.getItem(KEY) ?? "null") : null;

/** @param {Run | null} run */
export const keepRun = (run) => sessionStorage.setItem(KEY, JSON.stringify(run));
