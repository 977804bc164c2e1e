// Reports each tap, each write and each message as it happens. The console carries the reports, because
// they must outlast the page. Of the app's own bookkeeping, only a write's id, route and label are used.

const MESSAGES = "[role=alert], #toast, #status-bar > span, dialog h2, .notice";
const BUSY = "[data-sending], [data-uploading], [data-going-back], :has(dialog:not([open]), .pressed)";
const IDLE_POLL_MS = 8;
const MAX_WAIT_MS = 500;

/** @type {(event: string, detail: object) => void} */
const report = (event, detail) => console.debug(`walk ${JSON.stringify({ event, ...detail })}`);

let isNewTouch = false;
let finger = [0, 0];
/** The click that began the latest touch. A label passes it on to its field as a second one. */
let touchClick = null;
let isLeaving = false;
let pendingTasks = 0;

/**
 * Returns the labels of the unsent writes that a tap on the control asks to throw away.
 * @param {HTMLElement} control
 */
function discardedBy(control) {
  const [label, sheet] = [labelOf(control), control.closest("dialog")];
  if (label === "Undo") {
    const headline = control.closest(".banner")?.querySelector(".banner-headline")?.textContent;
    return control.closest("#local-screen") ? [headline === "New game" ? "Play again" : headline] : [];
  }
  if (!sheet || !control.closest("footer")) return [];
  if (label === "Erase") return [titleOf(sheet).match(/^Erase “(.*)”\?$/s)?.[1]];
  if (sheet.id !== "conflict") return [];
  const unchecked = all("label:has(input:not(:checked)) > span", sheet);
  const rows = label === "Erase them" && !unchecked.length ? all("li", sheet) : unchecked;
  return rows.map((row) => row.firstChild.textContent);
}

/** @param {MouseEvent} event */
function reportClick(event) {
  if (!isNewTouch) return;
  [isNewTouch, touchClick] = [false, event];
  report("touch", {});
}

/** The page's guard against double taps stops a click before it gets here. @param {MouseEvent} event */
function reportTap(event) {
  const { target } = event;
  const control = target.closest("a[href], button, label, summary") ?? (target.matches("dialog") && target);
  if (event !== touchClick || !control || !("ready" in document.body.dataset)) return;
  const row = control.closest("[data-player]");
  report("tap", {
    at: performance.timeOrigin + event.timeStamp,
    point: finger,
    path: location.pathname + location.search,
    fields: fieldsSetBy(control),
    label: labelOf(control),
    sheet: titleOf(topLayer()),
    is_prompt: topLayer().matches("[data-persistent]"),
    is_write: isWrite(control),
    player: nameIn(row ?? control),
    is_player_row: Boolean(row),
    ending: control.dataset.ending ?? "",
    discards: discardedBy(control),
  });
}

/** @param {CustomEvent} event */
function reportWrite({ detail: { id, url, label, match } }) {
  const fields = namedFields().filter((field) => !field.matches(TAPPED) || field.checked);
  report("write", {
    id,
    url,
    label,
    match,
    path: location.pathname + location.search,
    fields: Object.fromEntries(fields.map(({ name, value }) => [name, value])),
    seats: all("#seats .seat-name").map(nameIn),
  });
}

/** A toast can fade before a slow machine reads the screen. It has a new text node even if it repeats itself. */
const reportedMessages = new WeakMap();
function reportMessages() {
  for (const element of all(MESSAGES)) {
    const { firstChild, textContent: text } = element;
    if (!firstChild || reportedMessages.get(firstChild) === text || !isShown(element)) continue;
    reportedMessages.set(firstChild, text);
    report("message", { text });
  }
}

/**
 * Keeps the page from counting as idle until the promise has settled, and its handlers have run.
 * @param {Promise<unknown>} promise
 */
function track(promise) {
  pendingTasks++;
  return promise.finally(() => setTimeout(() => pendingTasks--));
}

const realFetch = fetch;
window.fetch = (url, options) => {
  const isLongPoll = new Headers(options?.headers).has("Prefer");
  const readBody = async (/** @type {Response} */ reply) => (await reply.clone().arrayBuffer()) && reply;
  return isLongPoll ? realFetch(url, options) : track(realFetch(url, options).then(readBody));
};

const failedToLoad = new WeakSet();
const isLoading = (/** @type {HTMLLinkElement} */ link) => !link.sheet && !failedToLoad.has(link);

const isMoving = (/** @type {Animation} */ animation) =>
  animation.playState === "running" && animation.effect?.target?.matches("dialog");

const REASONS_TO_WAIT = {
  "not ready": () => !document.querySelector(`body[data-ready]:not(${BUSY})`),
  leaving: () => isLeaving,
  "waiting for a request or a module": () => pendingTasks > 0,
  "waiting for a style sheet": () => all("link[rel=stylesheet]").some(isLoading),
  "waiting for a verdict": () => document.querySelector("#verdict[inert]"),
  "reading a photo": () =>
    all(".notice, dialog p").some((each) => each.textContent.startsWith("Reading the photo")),
  animating: () => document.getAnimations().some(isMoving),
};

const whyBusy = () => Object.keys(REASONS_TO_WAIT).find((reason) => REASONS_TO_WAIT[reason]());

/** Returns the screen as JSON, or null if the page stays busy for a while. */
async function lookWhenIdle() {
  const deadline = performance.now() + MAX_WAIT_MS;
  do {
    await new Promise((resolve) => setTimeout(resolve, IDLE_POLL_MS));
    if (!whyBusy()) return JSON.stringify({ ...look(), misfits: misfits() });
  } while (performance.now() < deadline);
  return null;
}

/** A live page's poll fails at once, but the walk does not wait for polls. Any other page finds out later. */
function noticeOutage() {
  if (document.getElementById("screen")?.dataset.live) dispatchEvent(new Event("offline"));
}

/** Leaves no room in local storage for even one character. */
function fillStorage() {
  for (let [size, index] = [2 ** 22, 0]; size >= 1; ) {
    try {
      localStorage.setItem(`filler ${performance.now()} ${index++}`, "x".repeat(size));
    } catch {
      size = Math.floor(size / 2);
    }
  }
}

function emptyFiller() {
  for (const key of Object.keys(localStorage)) if (key.startsWith("filler ")) localStorage.removeItem(key);
}

addEventListener(
  "pointerdown",
  ({ clientX, clientY }) => ([isNewTouch, finger] = [true, [clientX, clientY]]),
  true,
);
addEventListener("click", reportClick, true);
addEventListener("error", ({ target }) => failedToLoad.add(target), true);
addEventListener("beforeunload", () => (isLeaving = true));
document.addEventListener("click", reportTap, true);
document.addEventListener("tonk:enqueued", reportWrite);
new MutationObserver(reportMessages).observe(document, {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ["hidden", "open"],
});
Object.assign(window, {
  walk: { aim, controls, emptyFiller, fillStorage, lookWhenIdle, noticeOutage, track, whyBusy },
});
