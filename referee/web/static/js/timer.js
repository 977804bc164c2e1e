// Counts down to the server's deadline, and says when time is up. It never plays a card.

import { $, emit } from "./dom.js";
import { serverNow } from "./net.js";

let audio;
let counting = null;

function tick() {
  const clock = $("[data-timer]");
  if (!clock) return;
  const { deadline, paused } = clock.dataset;
  const left = Math.ceil(deadline ? deadline - serverNow() : paused);
  const text = left > 0 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "Time is up";
  if (clock.textContent !== text) clock.textContent = text;
  clock.classList.toggle("time-up", left <= 0);
  const hasJustRunOut = left <= 0 && counting === deadline;
  counting = left > 0 && deadline ? deadline : null;
  if (hasJustRunOut) ring();
}

function ring() {
  emit("news", { speech: "Time is up." });
  navigator.vibrate?.(300);
  if (!audio) return;
  const [tone, volume] = [audio.createOscillator(), audio.createGain()];
  tone.frequency.value = 880;
  volume.gain.setValueAtTime(0.4, audio.currentTime);
  volume.gain.exponentialRampToValueAtTime(0.001, audio.currentTime + 0.9);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.9);
}

export function startTimer() {
  if (!$("[data-awake]")) return;
  // A browser lets a page make sound only after a tap.
  document.addEventListener("click", () => (audio ??= new AudioContext()).resume());
  new MutationObserver(tick).observe($("#now"), { childList: true });
  setInterval(tick, 200);
  tick();
}
