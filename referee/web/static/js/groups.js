// One photo of the whole table: each group of cards is marked as a player's, or as not a hand.

import { cardButton, label } from "./cards.js";
import { $, el, fill } from "./dom.js";
import { clearButton } from "./entry/clear-button.js";
import { clearDraft, draft } from "./entry/drafts.js";
import { withUnread } from "./entry/unread.js";
import { state } from "./kept.js";
import { adviceOn, marked, notesOn, photoButtons, readPhoto } from "./photo.js";
import { pickCards } from "./picker.js";
import { sheet } from "./sheets.js";

const NOT_A_HAND = -1;

/** Groups still to mark come first, then hands to check, then what is not a hand. */
const workNeeded = ({ owner }) => (owner === null ? 0 : owner === NOT_A_HAND ? 2 : 1);

/** `players` are { player, name }. `confirm` gets [[player, cards]] and the keys of the drafts. */
export function sortTablePhoto({ players, url, confirm, basis }, file) {
  const kept = draft("table-photo", basis);
  const nothing = () => ({ groups: [], notes: {}, advice: null });
  let entry = kept.read() ?? nothing();
  let picture, message, moving, awaited;
  const { dialog, body, footer, close } = sheet("Whose cards are these?");
  const showClear = clearButton(dialog, () =>
    change(() => {
      entry = nothing();
      picture = awaited = null;
    }),
  );

  function change(how) {
    message = moving = null;
    how();
    if (entry.groups.length) kept.save(entry);
    else kept.clear();
    draw();
  }

  async function take(photo) {
    message = "Reading the photo…";
    awaited = photo;
    draw();
    body.scrollTo(0, 0);
    const read = await readPhoto(photo, { url, longest: 3000 }).catch((error) => ({ error }));
    if (!dialog.open || awaited !== photo) return;
    change(() => {
      if (read.reading?.groups.length) use(read);
      else message = read.error?.message ?? adviceOn(read.reading);
    });
    body.scrollTo(0, 0);
  }

  function use(read) {
    const { groups, owners = [] } = read.reading;
    const advice = adviceOn(read.reading);
    // Someone whose hand is already in is not asked for again.
    const owner = (said) =>
      said == null || players.some(({ player }) => player === said) ? said : NOT_A_HAND;
    const owned = groups.map((group, place) => ({ ...group, owner: owner(owners[place]) ?? null }));
    const sorted = withUnread(owned, read.reading.unread);
    sorted.sort((a, b) => workNeeded(a) - workNeeded(b));
    picture = read.picture;
    entry = { groups: sorted, notes: notesOn(read.reading), advice, takenAt: Date.now() };
  }

  function mend(group, card) {
    const run = (mended, drafts, closePicker) => {
      drafts.forEach(clearDraft);
      closePicker();
      change(() => {
        for (const other of entry.groups)
          other.cards = other.cards.filter((each) => !mended.cards.includes(each));
        Object.assign(entry.notes, mended.notes);
        group.cards = mended.cards;
        if (group.unread?.length && !entry.groups.some((other) => other !== group && lacksCard(other))) entry.advice = null;
        group.unread = [];
      });
    };
    const start = { cards: group.cards, notes: structuredClone(entry.notes), mending: card, unread: group.unread ?? [] };
    pickCards({
      title: "The cards in this group",
      name: `group ${entry.groups.indexOf(group)}`,
      basis: entry.takenAt,
      places: Object.fromEntries(
        entry.groups.flatMap((other, place) =>
          other === group ? [] : other.cards.map((each) => [each, `in group ${place + 1}`]),
        ),
      ),
      start,
      fewest: 0,
      actions: [{ label: "Done", run }],
    });
  }

  function movePanel(from, card) {
    const moveTo = (to) => () =>
      change(() => {
        from.cards = from.cards.filter((each) => each !== card);
        if (!entry.groups.includes(to)) entry.groups.push(to);
        to.cards.push(card);
      });
    return el(
      "div.choices",
      {},
      el("button", { onclick: () => mend(from, card) }, `Not ${label(card)}`),
      entry.groups.map(
        (to, place) => to !== from && el("button", { onclick: moveTo(to) }, `Move to ${place + 1}`),
      ),
      el("button", { onclick: moveTo({ cards: [], owner: null }) }, "Move to a new group"),
    );
  }

  function toggleMoving(card) {
    moving = moving === card ? null : card;
    draw();
  }

  function groupPanel(group, place) {
    const card = (each) =>
      cardButton(each, () => toggleMoving(each), {
        pressed: moving === each,
        look: entry.notes[each]?.doubtful ? "doubtful" : "",
      });
    const owner = ({ player, name }) =>
      el(
        "button",
        { "aria-pressed": group.owner === player, onclick: () => change(() => (group.owner = player)) },
        name,
      );
    const isIn = ![null, NOT_A_HAND, ...players.map(({ player }) => player)].includes(group.owner);
    const entered = isIn ? [{ player: group.owner, name: state()?.names[group.owner] }] : [];
    const add = lacksCard(group)
      ? el("button.icon.unread", { onclick: () => mend(group, null), "aria-label": "Name the hidden card" }, "?")
      : el("button.icon", { onclick: () => mend(group, null), "aria-label": "Add a card" }, "+");
    return el(
      `div.panel.group${isUnmarked(group) ? ".unmarked" : ""}`,
      { role: "group", "aria-label": `Group ${place + 1}` },
      el("div.chosen", {}, el("b.number", {}, String(place + 1)), group.cards.map(card), add),
      group.cards.includes(moving)
        ? movePanel(group, moving)
        : el("div.choices", {}, [...entered, ...players, { player: NOT_A_HAND, name: "Not a hand" }].map(owner)),
      isIn && el("p.hint", {}, "That hand has been entered meanwhile, so these cards are left out."),
    );
  }

  const isUnmarked = (group) => group.owner === null && (group.cards.length > 0 || lacksCard(group));
  const lacksCard = (group) => group.owner !== NOT_A_HAND && group.unread?.length > 0;

  function hands() {
    const cardsOf = (player) =>
      entry.groups.filter((group) => group.owner === player).flatMap((group) => group.cards);
    return players.map(({ player }) => [player, cardsOf(player)]).filter(([, cards]) => cards.length);
  }

  function draw() {
    const scrolled = body.scrollTop;
    const tags = entry.groups.flatMap((group) => group.cards).map((card) => ({ card, ...entry.notes[card] }));
    const left = entry.groups.filter(isUnmarked).length;
    const boxes = entry.groups.map((group) => group.box).filter(Boolean);
    fill(
      body,
      (message ?? entry.advice) && el("p.fault", { role: "status" }, message ?? entry.advice),
      picture &&
        marked(
          picture,
          tags.filter((tag) => tag.at && tag.doubtful),
          boxes,
          entry.groups.filter(lacksCard).flatMap((group) => group.unread),
        ),
      entry.groups.map(groupPanel),
      el("div.actions.tools", {}, photoButtons(take)),
    );
    body.scrollTop = scrolled;
    if (moving) $(`[data-card="${moving}"]`, body).closest(".group").scrollIntoView({ block: "nearest" });
    const showNext = () => $(".unmarked", body).scrollIntoView({ block: "center" });
    const next = el("button", { onclick: showNext }, `${left} still to mark`);
    const done = el(
      "button.primary",
      { disabled: !hands().length, onclick: () => confirm(hands(), [kept.key], close) },
      "Confirm the hands",
    );
    showClear(entry.groups.length > 0);
    const short = entry.groups.find(lacksCard);
    const name = short && el("button.primary", { onclick: () => mend(short, null) }, `Name the card hidden in group ${entry.groups.indexOf(short) + 1}`);
    fill(footer, left ? next : (name ?? done));
  }

  if (file) take(file);
  else draw();
}
