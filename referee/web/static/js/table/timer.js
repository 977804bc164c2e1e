// Counts down to the server's deadline, and says when time is up. It never makes a move.

import { emit, listen } from "../core/dom.js";
import { serverSeconds } from "../core/http.js";

const TICK_MS = 200;

/** The deadline that was still ahead at the last tick. @type {string | undefined} */
let runningDeadline;

function tick() {
  const clock = document.querySelector("[data-timer]");
  if (!(clock instanceof HTMLElement)) return;
  const { deadline, paused } = clock.dataset;
  const left = Math.ceil(deadline ? Number(deadline) - serverSeconds() : Number(paused));
  const text = left > 0 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "Time's up";
  if (clock.textContent !== text) clock.textContent = text;
  clock.classList.toggle("time-up", left <= 0);
  if (left <= 0 && deadline && deadline === runningDeadline) {
    emit("time-up");
    emit("announce", "Time's up.");
  }
  runningDeadline = left > 0 ? deadline : undefined;
}

export function startTimer() {
  listen("screen", tick);
  setInterval(tick, TICK_MS);
  tick();
}
