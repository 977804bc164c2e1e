// Rulings and waits, in the phone's own voice.

import { inWords } from "../cards.js";
import { listen } from "../dom.js";
import { offerPreference, prefers } from "./preferences.js";

const WRITTEN_CARD = /\b(10|[2-9AJQK])([♠♥♣♦])/g;

/** @param {string} text */
function speak(text) {
  if (!prefers("speak") || !window.speechSynthesis) return false;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: "en" }));
  return true;
}

/** @param {string} text */
function say(text) {
  if (text)
    speak(text.replace(WRITTEN_CARD, (_, rank, suit) => inWords(rank + "SHCD"["♠♥♣♦".indexOf(suit)])));
}

/** An iPhone drops all speech on a page until it has spoken once inside a tap. */
function speakInsideATap() {
  if (speak("")) document.removeEventListener("click", speakInsideATap, true);
}

export function startSpeech() {
  offerPreference("speak", () => say("Rulings and waits will be spoken."));
  document.addEventListener("click", speakInsideATap, true);
  listen("news", (news) => say(news.speech));
  listen("refused", (fault) => say(fault.message));
}
