// Finds what does not fit on the phone's screen.

window.walk.misfits = () => {
  const { CONTROLS, all, isShown, labelOf } = window.walk;
  // Not innerWidth, which a phone widens to take in whatever overflows.
  const { width, height } = screen;
  const root = document.documentElement;
  const isTable = Boolean(document.querySelector(".players"));
  const found = [];

  const hasWords = (element) => [...element.childNodes].some((node) => node.data?.trim());

  function clipperOf(element, overflow) {
    for (let box = element.parentElement; box && box !== document.body; box = box.parentElement) {
      if (getComputedStyle(box)[overflow] !== "visible") return box;
      if (box.matches("dialog")) break;
    }
    return null;
  }

  function misfitOf(element) {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    if (right - left <= 1 || bottom - top <= 1) return null;
    // A heading may cut a name short, but not the "turn" or "dropped" that follows it.
    const isCut = element.matches("h1, h2") && element.scrollWidth > element.clientWidth + 1;
    if (isCut && / [a-z]+$/.test(element.lastChild.data?.trimEnd())) return "a heading's last word is cut off";
    const clipper = clipperOf(element, "overflowX");
    const edges = clipper?.getBoundingClientRect() ?? { left: 0, right: width };
    if (edges.right - edges.left <= 1) return null; // For screen readers only.
    const mayTrailOff = clipper && getComputedStyle(clipper).textOverflow === "ellipsis";
    if (mayTrailOff ? left >= edges.right : left < edges.left - 1 || right > edges.right + 1)
      return "pushed off sideways";
    const isPinned = element.closest("dialog") ? element.closest("footer") : isTable;
    return isPinned && bottom > height + 1 && !canScroll(element) ? "pushed off the foot" : null;
  }

  function canScroll(element) {
    const clipper = clipperOf(element, "overflowY");
    if (!clipper || clipper.matches("dialog")) return false;
    return ["auto", "scroll"].includes(getComputedStyle(clipper).overflowY) || canScroll(clipper);
  }

  if (root.scrollWidth > width) found.push(["the page is too wide", `${root.scrollWidth} px`]);
  if (isTable && root.scrollHeight > height) found.push(["the table scrolls", `${root.scrollHeight} px`]);
  for (const element of all("body *:not(svg *, option)")) {
    if (!(hasWords(element) || element.matches(CONTROLS)) || !isShown(element)) continue;
    const misfit = misfitOf(element);
    if (misfit) found.push([misfit, `<${element.localName}> ${labelOf(element).slice(0, 60)}`]);
  }
  return found;
};
