// The one guard against a second tap. It would repeat the first, or land on whatever the first uncovered.

import { keep, recall } from "../kept.js";

const ECHO_MS = 450;
const SLIP_PX = 14;
const CONTROLS = "a[href], button, label, summary";
const KEY = "last tap";

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Area */
/** @typedef {{ at: number, areas: Area[] }} Tap */

/** @type {Tap | null} */
let last = null;
/** @type {Element | null} A label hands its click on to its field, and that is the same tap. */
let handedOnTo = null;
/** @type {{ x: number, y: number } | null} A browser moves a touch's click to the nearest control. */
let finger = null;

/** @param {MouseEvent} event */
function onClick(event) {
  const { target } = event;
  if (!event.isTrusted || !(target instanceof Element)) return;
  const wasHandedOn = target === handedOnTo;
  handedOnTo = null;
  const control = target.closest(CONTROLS);
  if (wasHandedOn || !(control || target instanceof HTMLDialogElement)) return;

  const at = performance.timeOrigin + event.timeStamp;
  const { x, y } = pointOf(event, target);
  const covers = (/** @type {Area} */ area) =>
    area.left <= x && x <= area.right && area.top <= y && y <= area.bottom;
  if (last && Math.abs(at - last.at) < ECHO_MS && last.areas.some(covers)) {
    event.preventDefault();
    event.stopImmediatePropagation();
    return remember({ ...last, at });
  }
  if (control instanceof HTMLLabelElement && control.control !== target) handedOnTo = control.control;
  const near = { left: x - SLIP_PX, top: y - SLIP_PX, right: x + SLIP_PX, bottom: y + SLIP_PX };
  remember({ at, areas: control ? [near, control.getBoundingClientRect().toJSON()] : [near] });
}

/**
 * A click from the keyboard has no place of its own.
 * @param {MouseEvent} event
 * @param {Element} target
 */
function pointOf(event, target) {
  if (event.detail) return finger ?? { x: event.clientX, y: event.clientY };
  const { left, top, width, height } = target.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/** @param {Tap} tap */
function remember(tap) {
  last = tap;
  keep(KEY, tap); // The second tap may land on the next page.
}

export function guardAgainstSecondTaps() {
  last = recall(KEY) ?? null;
  window.addEventListener(
    "pointerdown",
    (event) => {
      finger = { x: event.clientX, y: event.clientY };
    },
    { capture: true },
  );
  window.addEventListener("click", onClick, { capture: true });
}
