// The camera's button and spoken calls. The rest of its code is fetched only by a phone that uses it.

import { el, emit, fill, listen, onClick } from "../core/dom.js";
import { NO_CONNECTION } from "../core/http.js";
import { openSheet } from "../core/sheets.js";
import { tabStorage } from "../core/storage.js";

/** The device that the camera's steps are stored under. */
export const CAMERA_DEVICE = "camera";

/** @param {DOMStringMap} button */
async function loadCamera({ secure }) {
  const { cameraController } = await import("./controller.js");
  return cameraController(secure !== undefined);
}

/** @param {HTMLElement} button */
async function openCamera({ dataset }) {
  // A sheet opens at once, because one that opened late would land under the next tap.
  const { dialog, body } = openSheet("Referee by camera");
  fill(body, el("p", {}, "One moment…"));
  const camera = await loadCamera(dataset).catch(() => null);
  if (!camera) fill(body, el("p", { role: "alert" }, `${NO_CONNECTION} Reload this page when it's back.`));
  else if (dialog.open) camera.open();
}

/** Announces each of the camera's fouls, warnings, questions and rulings once. */
function announceCalls() {
  const announced = new Set();
  listen("screen", () => {
    for (const call of document.querySelectorAll("[data-call]")) {
      const sentence = call.getAttribute("data-say");
      const key = `${document.body.dataset.match} ${call.getAttribute("data-call")} ${sentence}`;
      if (!announced.has(key)) emit("announce", sentence);
      announced.add(key);
    }
  });
}

/** @param {string[]} earlierGames The ids of this table's games before the one on screen. */
export function startCamera(earlierGames) {
  announceCalls();
  onClick("[data-camera]", openCamera);
  const wasLinkedTo = location.hash === "#camera";
  if (wasLinkedTo) history.replaceState(null, "", location.pathname + location.search);
  const button = document.querySelector("[data-camera]");
  if (!(button instanceof HTMLElement)) return;
  // The camera carries on after a reload, after a visit to another page, and into its table's next game.
  const session = tabStorage.get("camera");
  const resumes = [document.body.dataset.match, ...earlierGames].some((id) => session?.url.includes(id));
  if (resumes) loadCamera(button.dataset).then((camera) => camera.resume());
  else if (wasLinkedTo) openCamera(button);
}
