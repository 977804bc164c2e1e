// Eyes on the cards: spoken rulings, a screen that stays on, and a hand as text.

import { $, $$, el, listen, onClick } from "./dom.js";
import { keep, recall } from "./kept.js";
import { sheet } from "./sheets.js";

const DEFAULTS = { speak: false, awake: true };
const SPOKEN = {
  "♠": " of spades",
  "♥": " of hearts",
  "♣": " of clubs",
  "♦": " of diamonds",
  A: "ace",
  J: "jack",
  Q: "queen",
  K: "king",
};
const prefers = (name) => recall(`prefers ${name}`) ?? DEFAULTS[name];

function say(text) {
  if (!text || !prefers("speak") || !window.speechSynthesis) return;
  const words = text.replace(/(\w+)([♠♥♣♦])/g, (_, rank, suit) => (SPOKEN[rank] ?? rank) + SPOKEN[suit]);
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { lang: "en" }));
}

/** Plain http has no wake lock, but a phone does not sleep while a video plays. */
function keepScreenOn() {
  if (!$("[data-awake]") || !prefers("awake")) return $("video.awake")?.remove();
  if (!$("video.awake")) {
    const source = (type) =>
      el("source", { src: new URL(`../awake.${type}`, import.meta.url), type: `video/${type}` });
    const video = el(
      "video.awake",
      { loop: "", playsinline: "", "aria-hidden": true, tabindex: -1 },
      ["webm", "mp4"].map(source),
    );
    document.body.append(Object.assign(video, { muted: true }));
  }
  $("video.awake")
    .play()
    .catch(() => {}); // Refused before the first tap; the next one tries again.
}

/** Plain http has no clipboard API either, so the text is selected and copied the old way. */
function share(text) {
  const { body } = sheet("The hand as text");
  const area = el("textarea", { readonly: "", rows: 12, "aria-label": "The hand as text" }, text);
  body.append(area);
  area.select();
  body.append(
    el(
      "p.hint",
      {},
      document.execCommand("copy") ? "Copied. Paste it anywhere." : "Hold the text to copy it.",
    ),
  );
}

export function startComforts() {
  for (const box of $$("[data-preference]")) {
    box.checked = prefers(box.dataset.preference);
    box.onchange = () => {
      keep(`prefers ${box.dataset.preference}`, box.checked, { forGood: true });
      if (box.dataset.preference === "speak") say("Rulings and waits will be spoken.");
      keepScreenOn();
    };
  }
  listen("news", (news) => say(news.speech));
  listen("refused", (error) => say(error.message));
  onClick("[data-share]", (button) => share(button.dataset.share));
  document.addEventListener("click", keepScreenOn);
  document.addEventListener("visibilitychange", keepScreenOn);
  keepScreenOn();
}
