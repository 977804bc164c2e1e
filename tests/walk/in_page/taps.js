// Reports each tap, and whether the page acted on it. The console carries the reports, as they must
// outlast the page.

(() => {
  const { CONTROLS, all, entries, labelOf } = window.walk;
  const showing = () =>
    JSON.stringify([entries(), all("[aria-pressed=true]").length, { ...document.body.dataset }]);
  let isFresh = false;
  let tap = null;
  let leftAt = -Infinity;

  addEventListener("pointerdown", () => (isFresh = true), true);
  addEventListener("beforeunload", () => {
    leftAt = performance.now();
    if (!tap?.event.eventPhase && Date.now() - tap?.at < 1000) tap.tellOutcome();
  });

  addEventListener(
    "click",
    (event) => {
      if (!isFresh) return; // A label passes its click on to its field.
      isFresh = false;
      const control = event.target.closest(CONTROLS);
      const [at, href] = [Date.now(), control?.href ?? null];
      const mine = { event, at, before: showing(), acted: false };
      const on = control ? labelOf(control) : "no control";
      const toggles = Boolean(control?.matches("summary, [type=checkbox], label:has([type=checkbox])"));
      const isNative = Boolean(control?.matches("a, [type=radio], label:has([type=radio])"));
      tap = mine;
      const tell = (acted, chose) => console.debug(`walk ${JSON.stringify({ at, on, href, acted, chose })}`);
      tell(false, false); // The page may be gone before the tap's outcome is known.
      mine.tellOutcome = () => {
        const allowed = !event.defaultPrevented;
        tell(mine.acted || (allowed && toggles), allowed && isNative);
      };
      setTimeout(mine.tellOutcome);
    },
    true,
  );

  // Only a change made while the click is being handled is its doing, and not an earlier tap's answer.
  new MutationObserver(() => {
    if (tap?.event.eventPhase && showing() !== tap.before) tap.acted = true;
  }).observe(document, { subtree: true, childList: true, attributes: true });

  /** Null while the page is busy. As JSON, which reaches the walk far faster than an object. */
  window.walk.lookWhenStill = async () => {
    await new Promise((resolve) => setTimeout(resolve, 10));
    const isMoving = (animation) =>
      animation.playState === "running" && animation.effect.getTiming().iterations !== Infinity;
    const isBusy =
      !document.querySelector("body[data-ready]:not([data-sending])") ||
      performance.now() - leftAt < 300 ||
      document.getAnimations().some(isMoving);
    return isBusy ? null : JSON.stringify(window.walk.look());
  };
})();
