// Reorders a list by dragging a row's handle, with a finger or a mouse.

/**
 * Follows a drag until the pointer is lifted. The rows only slide; `onDrop` has to reorder them.
 * @param {PointerEvent} start A `pointerdown` on a handle, which needs `touch-action: none`.
 * @param {(to: number) => unknown} onDrop Called with the row's new index, if that has changed.
 */
export function dragRow(start, onDrop) {
  const handle = /** @type {HTMLElement} */ (start.currentTarget);
  const row = /** @type {HTMLElement} */ (handle.closest("li"));
  const rows = /** @type {HTMLElement[]} */ ([...(row.parentElement?.children ?? [])]);
  if (start.button !== 0 || rows.some((each) => each.classList.contains("dragging"))) return;
  const boxes = rows.map((each) => each.getBoundingClientRect());
  const from = rows.indexOf(row);
  const { top, bottom, height } = boxes[from];
  const zoom = height / row.offsetHeight;
  let to = from;

  /** @param {PointerEvent} event */
  function slide(event) {
    const [min, max] = [boxes[0].top - top, boxes[boxes.length - 1].bottom - bottom];
    const offset = Math.max(min, Math.min(max, event.pageY - start.pageY));
    to = from;
    for (const [index, box] of boxes.entries()) {
      const middle = box.top + box.height / 2;
      const isPassed = index < from ? top + offset < middle : index > from && bottom + offset > middle;
      const shift = isPassed ? Math.sign(index - from) : 0;
      to += shift;
      rows[index].style.translate = `0 ${(index === from ? offset : -shift * height) / zoom}px`;
    }
  }

  /** @param {PointerEvent} event */
  function finish(event) {
    listeners.abort();
    row.classList.remove("dragging");
    for (const each of rows) each.style.translate = "";
    if (event.type === "pointerup" && to !== from) onDrop(to);
  }

  const listeners = new AbortController();
  const options = { signal: listeners.signal };
  handle.setPointerCapture(start.pointerId);
  handle.addEventListener("pointermove", slide, options);
  handle.addEventListener("pointerup", finish, options);
  handle.addEventListener("pointercancel", finish, options);
  row.classList.add("dragging");
}
