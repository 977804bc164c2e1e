// Ignores the second half of a double tap. It would repeat the first, or land on whatever the first uncovered.

import { tabStorage } from "./storage.js";

/** On the same control, a slower tap is deliberate. */
const REPEAT_MS = 280;
/** Nobody reads a control that has just appeared, and taps it, this quickly. */
const UNCOVERED_MS = 450;
const SLIP_PX = 14;
const CONTROLS = "a[href], button, label, summary";

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Area */

/** The last tap that counted. @type {{ at: number, label: string, areas: Area[] } | undefined} */
let last = tabStorage.get("last tap");
/** A label passes its click on to its field, and that is the same tap. @type {Element | null} */
let labeledField = null;
/** A browser moves a touch's click to the nearest control. @type {{ x: number, y: number } | null} */
let finger = null;

/** @param {MouseEvent} event */
function guard(event) {
  const { target } = event;
  if (!event.isTrusted || !(target instanceof Element)) return;
  const isPassedOn = target === labeledField;
  labeledField = null;
  const control = target.closest(CONTROLS);
  if (isPassedOn || !(control || target instanceof HTMLDialogElement)) return;

  const at = performance.timeOrigin + event.timeStamp;
  const label = control?.getAttribute("aria-label") ?? control?.textContent ?? "";
  const { x, y } = pointOf(event, target);
  const isOnLast = last?.areas.some(
    (area) => area.left <= x && x <= area.right && area.top <= y && y <= area.bottom,
  );
  if (last && isOnLast && Math.abs(at - last.at) < (label === last.label ? REPEAT_MS : UNCOVERED_MS)) {
    event.preventDefault();
    event.stopImmediatePropagation();
    return;
  }
  if (control instanceof HTMLLabelElement && control.control !== target) labeledField = control.control;
  const near = { left: x - SLIP_PX, top: y - SLIP_PX, right: x + SLIP_PX, bottom: y + SLIP_PX };
  last = { at, label, areas: control ? [near, control.getBoundingClientRect().toJSON()] : [near] };
  tabStorage.set("last tap", last); // The second tap may land on the next page.
}

/**
 * @param {MouseEvent} event
 * @param {Element} target A click from the keyboard counts as one on its center.
 */
function pointOf(event, target) {
  if (event.detail) return finger ?? { x: event.clientX, y: event.clientY };
  const { left, top, width, height } = target.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

export function startTapGuard() {
  const noteFinger = (/** @type {PointerEvent} */ { clientX: x, clientY: y }) => {
    finger = { x, y };
  };
  addEventListener("pointerdown", noteFinger, { capture: true, passive: true });
  addEventListener("click", guard, { capture: true });
}
