// Form fields that hold cards.

import { face } from "./cards.js";
import { $, $$, el, fill } from "./dom.js";
import { clearDraft } from "./entry/drafts.js";
import { sortTablePhoto } from "./groups.js";
import { matchUrl } from "./outbox.js";
import { pickCards } from "./picker.js";

const input = (name) => $(`input[name="${name}"]`);
const cardsIn = (value) => value.split(" ").filter(Boolean);
const showing = (selector) => $$(selector).filter((each) => !each.closest("[hidden]"));

export function setField(name, value) {
  input(name).value = value;
  for (const total of $$(`[data-or="${name}"]`)) if (value) total.value = "";
  for (const type of ["input", "change"]) input(name).dispatchEvent(new Event(type, { bubbles: true }));
}

export function drawCardFields() {
  for (const slot of $$("[data-field]")) {
    const { value } = input(slot.dataset.field);
    const { title, prompt = "visitor" in document.body.dataset ? "Cards" : "Cards or photo" } = JSON.parse(slot.dataset.args);
    slot.classList.toggle("empty", !value);
    slot.setAttribute("aria-label", `${title}: ${value || prompt}`);
    fill(slot, value ? el("span.cards.small", {}, cardsIn(value).map(face)) : prompt);
  }
}

export const fieldSheets = {
  field({ name, exclusive, ...options }) {
    const { value } = input(name);
    const others = exclusive ? showing("[data-field]").filter((slot) => slot.dataset.field !== name) : [];
    const placed = (slot) =>
      cardsIn(input(slot.dataset.field).value).map((card) => [
        card,
        `entered as ${JSON.parse(slot.dataset.args).title}`,
      ]);
    const run = (entry, drafts, close) => {
      drafts.forEach(clearDraft);
      close();
      setField(name, entry.cards.join(" "));
    };
    const start = { cards: cardsIn(value) };
    pickCards({
      ...options,
      name,
      start,
      fewest: 0,
      places: Object.fromEntries(others.flatMap(placed)),
      actions: [{ label: "Done", run }],
    });
  },

  handsPhoto(_, file) {
    // With no match the photo says how many play, so every row is on offer.
    const rows = $$("[data-player]");
    const players = rows.map(({ dataset }) => ({ player: Number(dataset.player), name: dataset.name }));
    const confirm = (hands, drafts, close) => {
      drafts.forEach(clearDraft);
      close();
      const seats = $("[data-verdict]").elements.seats;
      if (seats) seats.value = Math.max(seats.value, ...hands.map(([player]) => player + 1));
      for (const [player, cards] of hands) setField(`hand${player}`, cards.join(" "));
    };
    sortTablePhoto({ players, url: matchUrl() && `${matchUrl()}/photo/table`, confirm }, file);
  },
};
