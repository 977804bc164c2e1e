// Keeps the screen on at the table: by a wake lock, or on plain http, which has none, by playing a video.

import { el } from "../dom.js";
import { offerPreference, prefers } from "./preferences.js";

const REWIND_AFTER_SECONDS = 3;

/** @type {Promise<WakeLockSentinel | null>} */
let lock = Promise.resolve(null);

/** @param {boolean} isWanted */
function holdLock(isWanted) {
  lock = lock.then(async (held) => {
    if (!isWanted) return held?.release().then(() => null) ?? null;
    return held?.released === false ? held : navigator.wakeLock.request("screen").catch(() => null);
  });
}

/** @param {boolean} isWanted */
function playVideo(isWanted) {
  const video = document.querySelector("video.awake");
  if (!isWanted) return video?.remove();
  (video instanceof HTMLVideoElement ? video : newVideo()).play().catch(() => {}); // The next tap tries again.
}

/** WebKit lets the screen sleep under a video that loops, is muted or has no sound track. This one is silent. */
function newVideo() {
  const video = Object.assign(document.createElement("video"), { className: "awake", playsInline: true });
  video.setAttribute("aria-hidden", "true");
  for (const type of ["mp4", "webm"]) {
    video.append(
      el("source", { src: new URL(`../../awake.${type}`, import.meta.url), type: `video/${type}` }),
    );
  }
  video.addEventListener("timeupdate", () => {
    if (video.currentTime > REWIND_AFTER_SECONDS) video.currentTime = 0;
  });
  return document.body.appendChild(video);
}

function keepScreenOn() {
  const isWanted =
    prefers("awake") && Boolean(document.querySelector("[data-awake], #shell")) && !document.hidden;
  if ("wakeLock" in navigator) holdLock(isWanted);
  else playVideo(isWanted);
}

export function startScreen() {
  offerPreference("awake", keepScreenOn);
  document.addEventListener("click", keepScreenOn);
  document.addEventListener("visibilitychange", keepScreenOn);
  keepScreenOn();
}
