// The Camera button. The rest of the camera's code is fetched only by a phone that uses it.

import { emit } from "../dom.js";
import { AWAY } from "../net.js";
import { sheet } from "../sheets.js";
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
  button.addEventListener("click", async () => {
    // A sheet opens at once, or the late one would land under the next tap.
    const { dialog, body } = sheet("Follow by camera");
    body.textContent = "One moment…";
    const camera = await page().catch(() => null);
    if (!camera) body.textContent = `${AWAY} Reload this page when it is back.`;
    else if (dialog.open) camera.open();
  });

  // It carries on after a reload, after a look at another page, and into the next match.
  const run = recallRun();
  if (run && (run.url === url || isLive !== undefined)) page().then((camera) => camera.resume());
  else if (location.hash === "#camera") page().then((camera) => camera.open());
  if (location.hash === "#camera") history.replaceState(null, "", location.pathname);
}
