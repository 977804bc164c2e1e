// Reports each tap, and whether the page acted on it. The console carries the reports, as they must
// outlast the page.

const TOGGLES = "summary, [type=checkbox], label:has([type=checkbox])";
const CHOOSES = "a, [type=radio], label:has([type=radio])";

/** @type {{ event: MouseEvent, before: string, changedPage: boolean, tellOutcome: () => void } | null} */
let latest = null;
let isFresh = false;
let leftAt = -Infinity;
let unanswered = 0;

const showing = () => JSON.stringify([entries(), all("[aria-pressed=true]").length, document.body.dataset]);

/** @param {MouseEvent} event */
function watch(event) {
  if (!isFresh) return; // A label hands its click on to its field.
  isFresh = false;
  const control = /** @type {HTMLElement} */ (event.target).closest(CONTROLS);
  const on = control instanceof HTMLElement ? labelOf(control) : "no control";
  const told = {
    at: Date.now(),
    fell: performance.timeOrigin + event.timeStamp, // On a busy machine, well before it is handled.
    on,
    href: control?.getAttribute("href") ?? null,
    acted: false,
    chose: false,
    changes_match: control instanceof HTMLElement && changesMatch(control),
    outcome: "",
  };
  const tell = () => console.debug(`walk ${JSON.stringify(told)}`);
  const byDefault = (/** @type {string} */ kinds) =>
    !event.defaultPrevented && Boolean(control?.matches(kinds));
  const tap = { event, before: showing(), changedPage: false, tellOutcome };
  function tellOutcome() {
    Object.assign(told, { acted: tap.changedPage || byDefault(TOGGLES), chose: byDefault(CHOOSES) });
    tell();
  }
  if (told.changes_match)
    watchForOutcome((outcome) => {
      told.outcome = outcome;
      tell();
    });
  latest = tap;
  tell();
  setTimeout(tellOutcome);
}

addEventListener("pointerdown", () => (isFresh = true), true);
addEventListener("click", watch, true);
addEventListener("beforeunload", () => {
  leftAt = performance.now();
  if (!latest?.event.eventPhase) latest?.tellOutcome();
});

// A form may be filled in by the answer to a post, as the rules form is.
const { fetch: fetchUncounted } = window;
window.fetch = async (url, options) => {
  const posts = options?.body instanceof FormData ? 1 : 0;
  unanswered += posts;
  try {
    const response = await fetchUncounted(url, options);
    if (posts) await response.clone().arrayBuffer();
    return response;
  } finally {
    setTimeout(() => (unanswered -= posts), 20);
  }
};

// Only a change made while the click is being handled is its doing, and not an earlier tap's answer.
new MutationObserver(() => {
  if (latest?.event.eventPhase && showing() !== latest.before) latest.changedPage = true;
}).observe(document, { subtree: true, childList: true, attributes: true });

/** Null while the page is busy. As JSON, which reaches the walk faster than an object. */
// biome-ignore lint/correctness/noUnusedVariables: look.js hands it out.
async function lookWhenStill() {
  await new Promise((resolve) => setTimeout(resolve, 10));
  const isMoving = (/** @type {Animation} */ each) =>
    each.playState === "running" && each.effect?.getTiming().iterations !== Infinity;
  const isBusy =
    !document.querySelector("body[data-ready]:not([data-sending])") ||
    performance.now() - leftAt < 300 ||
    unanswered > 0 ||
    document.getAnimations().some(isMoving);
  return isBusy ? null : JSON.stringify({ ...look(), misfits: misfits() });
}
