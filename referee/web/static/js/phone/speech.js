// Rulings and waits, in the phone's own voice.

import { inWords } from "../cards.js";
import { listen } from "../dom.js";
import { offerPreference, prefers } from "./preferences.js";

const WRITTEN_CARD = /\b(10|[2-9AJQK])([♠♥♣♦])/g;

/** @param {string} text */
function speak(text) {
  window.speechSynthesis?.cancel();
  window.speechSynthesis?.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: "en" }));
}

/** @param {string} text */
function say(text) {
  if (text && prefers("speak"))
    speak(text.replace(WRITTEN_CARD, (_, rank, suit) => inWords(rank + "SHCD"["♠♥♣♦".indexOf(suit)])));
}

export function startSpeech() {
  offerPreference("speak", () => say("Rulings and waits will be spoken."));
  // An iPhone drops all speech on a page until it has spoken once inside a tap.
  document.addEventListener("click", () => speak(""), { capture: true, once: true });
  listen("news", (news) => say(news.speech));
  listen("refused", (fault) => say(fault.message));
}
