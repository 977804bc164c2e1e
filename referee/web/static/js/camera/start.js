// The Camera button. The rest of the camera's code is fetched only by a phone that uses it.

import { emit } from "../dom.js";
import { recallRun } from "./run.js";

/** Speaks each of the camera's fouls, questions and rulings once. */
function speakCalls(/** @type {Element} */ table) {
  const spoken = new Set();
  new MutationObserver(() => {
    for (const call of table.querySelectorAll("[data-call]")) {
      const key = `${call.getAttribute("data-call")} ${call.textContent}`;
      if (!spoken.has(key)) emit("news", { speech: call.textContent });
      spoken.add(key);
    }
  }).observe(table, { childList: true });
}

export function startCamera() {
  const button = document.querySelector("[data-camera]");
  const table = document.getElementById("now");
  if (!(button instanceof HTMLElement) || !table) return;
  const { camera: url = "", secure = "", isLive } = button.dataset;
  const page = () => import("./page.js").then(({ cameraPage }) => cameraPage(url, secure));
  speakCalls(table);
  button.addEventListener("click", async () => (await page()).open());

  // It carries on after a reload, after a look at another page, and into the next match.
  const run = recallRun();
  if (run && (run.url === url || isLive !== undefined)) page().then((camera) => camera.resume());
  else if (location.hash === "#camera") page().then((camera) => camera.open());
  if (location.hash === "#camera") history.replaceState(null, "", location.pathname);
}
