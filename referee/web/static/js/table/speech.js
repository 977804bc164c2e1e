// Speaks rulings, waits and refusals in the phone's own voice.

import { spellCard } from "../cards/deck.js";
import { listen } from "../core/dom.js";
import { prefers } from "../core/storage.js";

const WRITTEN_CARD = /\b(10|[2-9AJQK])([♠♥♣♦])/g;

/** @param {string} text */
function speak(text) {
  window.speechSynthesis?.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: "en-US" }));
}

/** @param {string} text */
function announce(text) {
  if (!text || !prefers("speak")) return;
  window.speechSynthesis?.cancel();
  speak(text.replace(WRITTEN_CARD, (_, rank, suit) => spellCard(rank + "SHCD"["♠♥♣♦".indexOf(suit)])));
}

export function startSpeech() {
  // An iPhone drops all speech on a page until it has spoken once during a tap.
  document.addEventListener("click", () => speak(""), { capture: true, once: true });
  listen("announce", announce);
  listen("refused", ({ refusal }) => announce(refusal.message));
}
