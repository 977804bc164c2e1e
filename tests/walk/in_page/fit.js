// Finds what does not fit on the phone's screen. It goes by `screen`, as a phone widens its window to take
// in whatever overflows.

/** The tiles have to be in view without scrolling. */
const isScoreScreen = () => shown("button.tile").length > 0;

/** @param {Element} element */
const hasWords = (element) => [...element.childNodes].some((node) => node.nodeValue?.trim());

/**
 * The nearest box around the element that hides or scrolls what overflows it.
 * @param {Element} element
 * @param {"overflowX" | "overflowY"} overflow
 */
function clipperOf(element, overflow) {
  for (let box = element.parentElement; box && box !== document.body; box = box.parentElement) {
    if (getComputedStyle(box)[overflow] !== "visible") return box;
    if (box.matches("dialog")) break;
  }
  return null;
}

/** @type {(element: Element) => boolean} */
function canScrollTo(element) {
  const clipper = clipperOf(element, "overflowY");
  if (!clipper || clipper.matches("dialog")) return false;
  return ["auto", "scroll"].includes(getComputedStyle(clipper).overflowY) || canScrollTo(clipper);
}

/** @param {Element} element */
function misfitOf(element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  if (right - left <= 1 || bottom - top <= 1) return null;
  // A heading may cut a name short, but not the "turn" or "dropped" that follows it.
  const isCut = element.matches("h1, h2") && element.scrollWidth > element.clientWidth + 1;
  if (isCut && / [a-z]+\s*$/.test(element.lastChild?.nodeValue ?? ""))
    return "a heading's last word is cut off";
  const clipper = clipperOf(element, "overflowX");
  const edges = clipper?.getBoundingClientRect() ?? { left: 0, right: screen.width };
  if (edges.right - edges.left <= 1) return null; // For screen readers only.
  if (clipper?.matches(".score-sheet.crowded")) return null; // Seven or more columns are meant to scroll.
  const mayTrailOff = clipper && getComputedStyle(clipper).textOverflow === "ellipsis";
  if (mayTrailOff ? left >= edges.right : left < edges.left - 1 || right > edges.right + 1)
    return "pushed off sideways";
  const footer = element.closest("footer");
  const isPinned = footer && (footer.closest("dialog") || getComputedStyle(footer).position !== "static");
  return isPinned && bottom > screen.height + 1 && !canScrollTo(element) ? "pushed off the bottom" : null;
}

// biome-ignore lint/correctness/noUnusedVariables: events.js calls it.
function misfits() {
  const { scrollWidth, scrollHeight } = document.documentElement;
  const found = [];
  if (scrollWidth > screen.width) found.push(["the page is too wide", `${scrollWidth} px`]);
  if (isScoreScreen() && scrollHeight > screen.height)
    found.push(["the score scrolls", `${scrollHeight} px`]);
  for (const element of all("body *:not(svg *, option)")) {
    if (!(hasWords(element) || element.matches(CONTROLS)) || !isShown(element)) continue;
    const misfit = misfitOf(element);
    if (misfit) found.push([misfit, `<${element.localName}> ${labelOf(element).slice(0, 60)}`]);
  }
  return found;
}
