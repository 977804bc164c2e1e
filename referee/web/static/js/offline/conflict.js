// Asks what to do with delayed hands that the server held back: another phone scored too, the game is over,
// or they were refused. Closing the sheet leaves them in the queue.

import { button, el, fill, listen, pluralize } from "../core/dom.js";
import { discard, entries, flush, loadOfflineModule, newId, remove, save } from "../core/queue.js";
import { confirmAction, openSheet } from "../core/sheets.js";

/** @typedef {import("./sync.js").Entry} Entry */
/** @typedef {ReturnType<typeof openSheet>} Sheet */

/** @param {string} id */
const find = (id) => /** @type {Entry | undefined} */ (entries().find((entry) => entry.id === id));

/** @param {string} id The entry that has the refusal. */
export async function showConflict(id) {
  /** @type {typeof import("./sync.js") | null} */
  const syncing = await loadOfflineModule("sync");
  const refused = find(id);
  if (!syncing || !refused?.refusal || document.getElementById("conflict")) return;
  const batch = syncing.nextBatch(refused.match);
  const { code, message } = refused.refusal;
  const conflict = code === "conflict" ? refused.sync.conflict : undefined;
  const title = conflict?.theirs.length
    ? "Two phones kept score"
    : conflict?.is_over
      ? "That game is already over"
      : "These didn't go through";
  const sheet = openSheet(title, { persistent: true });
  sheet.dialog.id = "conflict";
  listen("queue", () => find(id)?.refusal || sheet.close()); // It is decided, here or in another tab.

  const hands = batch.filter(({ sync }) => sync.hand);
  if (!conflict) offerRetry(sheet, batch, message);
  else if (conflict.theirs.length) offerMerge(sheet, hands, conflict);
  else if (conflict.is_over) offerNewGame(sheet, hands);
  else offerChecked(sheet, hands, message);

  const { game } = refused.sync;
  if (game && refused.match !== document.body.dataset.match) {
    const names = new Intl.ListFormat("en-US").format(game.order.map((player) => game.players[player].name));
    sheet.body.prepend(el("p", { class: "hint" }, `From the game with ${names}.`));
  }
}

/**
 * @param {Sheet} sheet
 * @param {Entry[]} hands
 * @param {import("./sync.js").Conflict} conflict
 */
function offerMerge({ body, footer }, hands, { theirs, same, version }) {
  const label = (/** @type {number} */ count) =>
    count ? `Add ${pluralize(count, "hand")}` : "Don't add any";
  const { list, action } = checklist(hands, same, label, (kept) =>
    resend(hands, kept, { theirs: "keep", decided_at: version }),
  );
  const replace = async () => {
    const detail = `This removes ${pluralize(theirs.length, "hand")} from the other phone, and adds ${pluralize(hands.length, "hand")} from this one.`;
    if (await confirmAction("Use only this phone's hands?", detail, "Replace them"))
      resend(hands, hands, { theirs: "undo", decided_at: version });
  };
  fill(
    body,
    el("h3", { class: "label" }, "Another phone already scored"),
    plainList(theirs),
    el("h3", { class: "label" }, "Check any of yours that it missed"),
    list,
    el("button", { class: "link", onclick: replace }, "Use only this phone's hands instead"),
  );
  fill(footer, action);
}

/**
 * @param {Sheet} sheet
 * @param {Entry[]} hands
 */
function offerNewGame({ body, footer }, hands) {
  const label = (/** @type {number} */ count) => (count ? "Put in a new game" : "Erase them");
  const { list, action } = checklist(hands, [], label, (kept) => {
    resend(hands, kept);
    if (kept.length) moveToRematch(kept);
  });
  fill(body, el("p", {}, "These hands came after it ended. Uncheck any that shouldn't count."), list);
  fill(footer, action);
}

/**
 * @param {Sheet} sheet
 * @param {Entry[]} hands
 * @param {string} problem
 */
function offerChecked({ body, footer }, hands, problem) {
  const label = (/** @type {number} */ count) => (count ? "Try again" : "Erase them");
  const { list, action } = checklist(hands, [], label, (kept) => resend(hands, kept));
  fill(
    body,
    el("p", { role: "alert" }, problem),
    el("p", {}, "Uncheck any hand that shouldn't count."),
    list,
  );
  fill(footer, action);
}

/**
 * The server refuses the match itself, so it would refuse a withdrawal too.
 * @param {Sheet} sheet
 * @param {Entry[]} batch
 * @param {string} message
 */
function offerRetry({ body, footer }, batch, message) {
  const discardAll = () => {
    for (const entry of batch) remove(entry);
    flush();
  };
  fill(body, el("p", { role: "alert" }, message), plainList(batch.map(({ label }) => label)));
  fill(
    footer,
    button("Erase them", discardAll),
    button("Try again", () => resend(batch, batch), "primary"),
  );
}

/** @param {string[]} lines */
const plainList = (lines) =>
  el(
    "ul",
    { class: "panel rows" },
    lines.map((line) => el("li", { class: "row" }, line)),
  );

/**
 * Returns a check box for each hand, and the button that acts on the checked ones.
 * @param {Entry[]} hands
 * @param {string[]} repeats The ids of those that start unchecked.
 * @param {(count: number) => string} labelFor
 * @param {(checked: Entry[]) => unknown} act
 */
function checklist(hands, repeats, labelFor, act) {
  const boxes = hands.map(({ id }) => el("input", { type: "checkbox", checked: !repeats.includes(id) }));
  const checked = () => hands.filter((_, index) => boxes[index].checked);
  const action = button(labelFor(checked().length), () => act(checked()), "primary");
  const rows = hands.map(({ id, label }, index) => {
    const hint = repeats.includes(id) && el("small", {}, " Looks like the same hand");
    return el("label", { class: "row" }, boxes[index], el("span", { class: "grow" }, label, hint));
  });
  const onchange = () => fill(action, labelFor(checked().length));
  return { list: el("div", { class: "panel rows", onchange }, rows), action };
}

/**
 * Sends the kept entries again, and discards the other ones that were listed.
 * @param {Entry[]} listed
 * @param {Entry[]} kept
 * @param {import("./sync.js").Sync["decision"]} [decision]
 */
function resend(listed, kept, decision) {
  for (const entry of listed.flatMap(({ id }) => find(id) ?? [])) {
    if (!kept.some(({ id }) => id === entry.id)) discard(entry);
    else {
      const sync = { ...entry.sync, conflict: undefined, decision: decision ?? entry.sync.decision };
      save({ ...entry, refusal: undefined, sync });
    }
  }
  flush();
}

/**
 * Puts a rematch in front of these hands. What was played after them follows them into it.
 * @param {Entry[]} hands
 */
function moveToRematch([first]) {
  const id = newId();
  const { seen, basis, playedAt, game } = first.sync;
  for (const entry of entries()) {
    const { sync } = entry;
    if (entry.match === first.match && (sync?.hand || sync?.isRematch) && !sync.rematchId)
      save({ ...entry, sync: { ...sync, rematchId: id, decision: undefined } });
  }
  const { household, match, version, at } = first;
  const sync = { isRematch: true, seen, basis, playedAt, game };
  const url = `/matches/${match}/rematch`;
  save({ id, url, label: "Play again", household, match, version, at: at - 0.5, isDelayed: true, sync });
}
