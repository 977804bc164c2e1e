// Keeps the screen on. Plain http has no wake lock, so there it plays a hidden video.

import { el } from "../core/dom.js";
import { prefers } from "../core/storage.js";

const REWIND_AFTER_SECONDS = 3;

/** @type {Promise<WakeLockSentinel | null>} */
let lock = Promise.resolve(null);
/** @type {HTMLVideoElement | undefined} */
let video;

/** The browser releases the lock whenever the page is hidden. */
function requestLock() {
  lock = lock.then((held) =>
    held?.released === false ? held : navigator.wakeLock.request("screen").catch(() => null),
  );
}

/** WebKit lets the screen sleep under a video that loops, is muted or has no sound track. This one is silent. */
function createVideo() {
  const sources = ["mp4", "webm"].map((type) =>
    el("source", { src: new URL(`../../awake.${type}`, import.meta.url), type: `video/${type}` }),
  );
  const attributes = { class: "awake", playsinline: "", preload: "none", "aria-hidden": true };
  const element = el("video", attributes, sources);
  element.addEventListener("timeupdate", () => {
    if (element.currentTime > REWIND_AFTER_SECONDS) element.currentTime = 0;
  });
  return document.body.appendChild(element);
}

function keepScreenOn() {
  if (document.hidden) return video?.pause();
  if ("wakeLock" in navigator) return requestLock();
  video ??= createVideo();
  video.play().catch(() => {}); // Until the page has been tapped, the browser may refuse.
}

export function startWakeLock() {
  if (!prefers("awake")) return;
  document.addEventListener("click", keepScreenOn);
  document.addEventListener("visibilitychange", keepScreenOn);
  keepScreenOn();
}
