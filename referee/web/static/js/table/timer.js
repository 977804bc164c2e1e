// Counts down to the server's deadline, and says when time is up. It never makes a move.

import { emit, listen } from "../core/dom.js";
import { serverSeconds } from "../core/http.js";

const TICK_MS = 200;

/** The deadlines that were still ahead at the last tick. A TV may show several. @type {string[]} */
let running = [];

function tick() {
  const clocks = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-timer]"));
  running = [...clocks].flatMap(update);
}

/**
 * Returns the clock's deadline, if it is still ahead.
 * @param {HTMLElement} clock
 */
function update(clock) {
  const { deadline, paused } = clock.dataset;
  const left = Math.ceil(deadline ? Number(deadline) - serverSeconds() : Number(paused));
  const text = left > 0 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "Time's up";
  if (clock.textContent !== text) clock.textContent = text;
  clock.classList.toggle("time-up", left <= 0);
  if (left <= 0 && deadline && running.includes(deadline)) {
    emit("time-up");
    emit("announce", "Time's up.");
  }
  return left > 0 && deadline ? [deadline] : [];
}

export function startTimer() {
  listen("screen", tick);
  setInterval(tick, TICK_MS);
  tick();
}
