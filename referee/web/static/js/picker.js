// The sheet that takes cards: by tap, by photo, or as a total. Nothing counts until an action is tapped.

import { DECK, cardButton, label } from "./cards.js";
import { $, el, fill } from "./dom.js";
import { clearButton } from "./entry/clear-button.js";
import { draft } from "./entry/drafts.js";
import { unreadPanel } from "./entry/unread.js";
import { adviceOn, marked, notesOn, photoButtons, readPhoto } from "./photo.js";
import { sheet } from "./sheets.js";

const isInDeck = (card) => !$("[data-not-in-deck]")?.dataset.notInDeck.split(" ").includes(card);

/**
 * name      what its draft is kept under
 * start     the entry to begin with: { cards, total, notes, mending }
 * actions   [{ label, run(entry, drafts, close) }]; the first is the main one
 * places    where each impossible card is, in words
 * offered   the cards to show first, with the whole deck a tap away
 * setAside  cards that a photo may show but that are not being entered
 * expect    how many cards there should be; `fewest` and `most` are how many there can be
 * total     whether a total will do instead
 * photo     where a photo goes to be read: { url, fields }
 * extra     an element to put under the deck
 * basis     what else the entry depends on; a draft made under another is not found
 */
export function pickCards({
  title,
  name,
  start = {},
  actions,
  places = {},
  offered,
  setAside = [],
  ...options
}) {
  const {
    expect,
    fewest = 1,
    most = DECK.length,
    total: takesTotal,
    photo = {},
    extra,
    basis,
  } = options;
  const kept = draft(name, [start.cards, start.total, basis]);
  const nothing = () => ({ cards: [], total: "", notes: {}, advice: null, mending: null, unread: [] });
  const entry = { ...nothing(), ...start, ...kept.read() };
  if (entry.cards.includes(start.mending)) entry.mending = start.mending;
  const { dialog, body, footer, close } = sheet(title);
  let picture, message, warned, photoNews, awaited;
  const showClear = clearButton(dialog, () =>
    change(() => {
      Object.assign(entry, nothing());
      picture = awaited = null;
    }),
  );
  let showsDeck = !offered?.length;

  function change(how) {
    message = photoNews = null;
    how();
    kept.save(entry);
    draw();
  }

  function pick(card) {
    if (entry.cards.includes(card)) {
      if (!entry.mending) replace(card, null);
      else if (entry.mending === card) replace(card, card);
      else message = `${label(card)} is already among these cards.`;
      return;
    }
    if (places[card] && warned !== card) {
      message = `${label(card)} is ${places[card]}. Tap it again to use it anyway.`;
      warned = card;
      return;
    }
    if (entry.mending) return replace(entry.mending, card);
    entry.cards = most === 1 ? [card] : [...entry.cards, card];
    entry.total = "";
    if (entry.unread.length === 1) entry.advice = null;
    entry.unread = entry.unread.slice(1);
  }

  function replace(old, card) {
    const note = entry.notes[old];
    const others = note?.alternatives.filter((each) => each !== card) ?? [];
    delete entry.notes[old];
    if (card && note)
      entry.notes[card] = {
        ...note,
        doubtful: false,
        alternatives: card === old ? others : [old, ...others],
      };
    entry.cards = [...new Set(entry.cards.map((each) => (each === old ? card : each)))].filter(Boolean);
    entry.mending = null;
  }

  function toggleMending(card) {
    entry.mending = entry.mending === card ? null : card;
  }

  async function take(file) {
    photoNews = "Reading the photo…";
    awaited = file;
    draw();
    const read = await readPhoto(file, { ...photo, fields: { expect, ...photo.fields } }).catch((error) => ({ error }));
    if (!dialog.open || awaited !== file) return;
    change(() => (read.error ? (photoNews = read.error.message) : use(read)));
    body.scrollTo(0, 0);
    $("[data-role=mend]", body)?.scrollIntoView({ block: "nearest" });
  }

  function use({ reading, picture: taken }) {
    const seen = reading.cards.map((each) => each.card);
    const cards = seen.filter((card) => !setAside.includes(card));
    if (!cards.length) {
      photoNews = seen.length ? "Every card read is already on the table." : adviceOn(reading);
      return;
    }
    picture = taken;
    if (cards.length > most) {
      Object.assign(entry, { mending: null, unread: [], advice: "Tap the card that you mean." });
      offered = cards;
      showsDeck = false;
      return;
    }
    const notes = notesOn(reading);
    const mending = cards.find((card) => notes[card].doubtful) ?? null;
    const unread = reading.unread.slice(0, most - cards.length);
    Object.assign(entry, { cards, notes, mending, unread, total: "", advice: adviceOn(reading) });
    if (unread.length) showsDeck = true;
  }

  function chosenRow() {
    const button = (card) => {
      const note = entry.notes[card];
      const tap = () => change(() => (note ? toggleMending(card) : replace(card, null)));
      return cardButton(card, tap, {
        pressed: entry.mending === card,
        look: note?.doubtful ? "doubtful" : "",
      });
    };
    const hint = expect
      ? `${entry.cards.length} of ${expect}`
      : entry.cards.length
        ? ""
        : "visitor" in document.body.dataset ? "Tap the cards." : "Tap the cards, or use a photo.";
    return el("div.chosen", { "data-role": "chosen" }, entry.cards.map(button), el("span.hint", {}, hint));
  }

  function mendingPanel(card) {
    const alternative = (each) => cardButton(each, () => change(() => pick(each)));
    return el(
      "div.panel",
      { "data-role": "mend" },
      el("p.hint", {}, `Is ${label(card)} right? If not, tap the right card.`),
      el(
        "div.chosen.tools",
        {},
        (entry.notes[card]?.alternatives ?? []).map(alternative),
        el("button", { onclick: () => change(() => replace(card, card)) }, "It is right"),
        el("button", { onclick: () => change(() => replace(card, null)) }, "Remove"),
      ),
    );
  }

  function cardsToTap(look, cards) {
    const button = (card) => {
      const pressed = entry.cards.includes(card);
      return cardButton(card, () => change(() => pick(card)), {
        pressed,
        look: places[card] && !pressed ? "dim" : "",
      });
    };
    return el(look, {}, cards.map(button));
  }

  function totalField() {
    const oninput = ({ target }) => {
      Object.assign(entry, { total: target.value, cards: [], notes: {}, mending: null, unread: [] });
      kept.save(entry);
      $("[data-role=chosen]", body).replaceWith(chosenRow());
      for (const button of body.querySelectorAll(".deck button")) button.setAttribute("aria-pressed", false);
      drawActions();
    };
    const onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      $("button", footer).click();
    };
    const attributes = { name: "total", autocomplete: "off", inputmode: "numeric", placeholder: "Total", "aria-label": "Total" };
    return el("input", { ...attributes, value: entry.total, oninput, onkeydown });
  }

  function drawActions() {
    const disabled = entry.unread.length > 0 || (entry.cards.length < fewest && !entry.total.trim());
    showClear(Boolean(entry.cards.length || entry.total));
    const button = ({ label, run }, place) =>
      el(place ? "button" : "button.primary", { disabled, onclick: () => run(entry, [kept.key], close) }, label);
    fill(footer, actions.map(button));
  }

  function draw() {
    const [scrolled, focused] = [body.scrollTop, document.activeElement.dataset.card];
    const tags = entry.cards
      .filter((card) => entry.notes[card]?.at)
      .map((card) => ({ card, ...entry.notes[card] }));
    const asksUnread = entry.unread.length > 0 && !entry.mending;
    const advice = photoNews ?? (asksUnread ? null : entry.advice);
    const isShort = !showsDeck && !entry.mending;
    const isOffered = isShort && !picture && entry.cards.every((card) => offered.includes(card));
    fill(
      body,
      el("div.actions.tools", {}, photoButtons(take), takesTotal && totalField()),
      picture && marked(picture, tags, [], entry.unread),
      advice && el("p.fault", { role: "status" }, advice),
      message && el("p.fault.floating", { role: "status" }, message),
      !isOffered && chosenRow(),
      entry.mending && mendingPanel(entry.mending),
      asksUnread && unreadPanel(entry.unread, () => change(() => Object.assign(entry, { unread: [], advice: null }))),
      isShort ? cardsToTap("div.chosen.offered", offered) : cardsToTap("div.deck", DECK.filter(isInDeck)),
      isShort && el("button.link", { onclick: () => change(() => (showsDeck = true)) }, "Another card"),
      extra,
    );
    if (focused)
      [...body.querySelectorAll(`[data-card="${focused}"]`)].at(-1)?.focus({ preventScroll: true });
    body.scrollTop = scrolled;
    drawActions();
  }

  draw();
}
