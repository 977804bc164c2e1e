// Identifies the controls that change a match, and watches for the visible outcome of a tap on one.
// It goes by markup alone, so it still recognizes a control whose handler is broken.

const SENDS_A_CHANGE = [
  "[data-tap], [data-step], [data-post]",
  "form[data-match] .primary.sticky, form[data-rematch] button",
  "dialog:is([aria-label='Not entered'], [aria-label='One question']) .objection ~ button",
  "#no-signal .actions button, [data-holds-queue] button", // Scoring offline.
].join();
const SHEET_ACTIONS = [
  "dialog:has([data-role=chosen], .offered) footer button", // The card picker.
  "dialog:not(#menu) .menu button", // A player's moves and wins.
  "dialog[aria-label='Who won?'] .sheet-body button, dialog[aria-label='Who was it?'] .sheet-body button",
].join();
/** Labels of the buttons among those that only open or close something. */
const ONLY_NAVIGATES = /^(Done|Spread|Draw|Discard a named card|Show their hand|Mend this hand's moves)$/;

const OUTCOMES = {
  "refused or questioned": "[role=alert], [data-holds-queue], #toast",
  unsent: "#connection:has(button)",
  queued: "#no-signal",
};

/** @param {HTMLElement} control */
// biome-ignore lint/correctness/noUnusedVariables: look.js and taps.js call it.
function changesMatch(control) {
  if (location.pathname === "/new") return control.matches("form .primary.sticky");
  const label = labelOf(control);
  if (label.startsWith("Enter them")) return true; // The moves found in a catch-up photo.
  // A dispute's table photo only fills in the form.
  if (label === "Confirm the hands") return isTable();
  return control.matches(`${SENDS_A_CHANGE}, ${SHEET_ACTIONS}`) && !ONLY_NAVIGATES.test(label);
}

/** Returns the visible messages. The toast is identified by its text node, since it may repeat its words. */
const visibleMessages = () =>
  Object.entries(OUTCOMES).flatMap(([outcome, selector]) =>
    all(selector)
      .filter((element) => element.textContent && isShown(element))
      .map((element) => ({
        outcome,
        node: element.id === "toast" ? element.firstChild : element,
        text: element.textContent,
      })),
  );

/**
 * Calls `report` at the first new or changed message. It observes the DOM, since a toast can fade before a
 * slow machine reads the screen.
 * @param {(outcome: string) => void} report
 */
// biome-ignore lint/correctness/noUnusedVariables: taps.js calls it.
function watchForOutcome(report) {
  const before = new Map(visibleMessages().map(({ node, text }) => [node, text]));
  const observer = new MutationObserver(() => {
    const message = visibleMessages().find(({ node, text }) => before.get(node) !== text);
    if (!message) return;
    observer.disconnect();
    report(message.outcome);
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true });
}
