// Fills in the dispute form from a photo or a button, and keeps the card pad's deck in step with the rules.

import { setCardField } from "../cards/card-fields.js";
import { startHandsPhoto } from "../cards/hands-photo.js";
import { onClick } from "../core/dom.js";
import { fieldsOf, notifyChange, setValues, valuesOf } from "../forms/fields.js";

/** @param {HTMLFormElement} form */
function startPhoto(form) {
  const { match } = document.body.dataset;
  // With no match, the photo says how many are playing, so even the hidden rows are offered.
  const players = [...form.querySelectorAll("li")]
    .filter(({ dataset }) => dataset.seat)
    .map(({ dataset }) => ({ player: Number(dataset.seat), name: String(dataset.name) }));
  startHandsPhoto(() => ({
    players,
    url: match ? `/matches/${match}/photo/table` : undefined,
    onConfirm(sheet) {
      const { hands } = sheet;
      sheet.finish();
      const seats = Math.max(Number(new FormData(form).get("seats")), ...hands.map(([player]) => player + 1));
      setValues(form, { seats: [String(seats)] });
      for (const [player, cards] of hands) setCardField(`hand${player}`, cards);
    },
  }));
}

/** @param {HTMLFormElement} form */
function syncDeck(form) {
  const deck = form.querySelector("[data-deck]:checked")?.getAttribute("data-deck");
  if (deck) document.getElementById("deck")?.replaceChildren(deck);
}

/**
 * Starts the same question again, under the same rules.
 * @param {HTMLFormElement} form
 */
function clear(form) {
  const { question, rules } = valuesOf(fieldsOf(form));
  form.reset();
  setValues(form, { question, rules });
  notifyChange(form);
}

/** @param {HTMLFormElement} form */
export function startDisputeForm(form) {
  startPhoto(form);
  syncDeck(form);
  form.addEventListener("change", () => syncDeck(form));
  form.addEventListener("submit", (event) => event.preventDefault());
  onClick("[data-fill]", (button) => {
    setValues(form, { [String(button.dataset.fill)]: [String(button.getAttribute("value"))] });
    notifyChange(form);
  });
  onClick("[data-clear]", () => clear(form));
}
