// The camera's own sheet: aiming, and a sentence and a way on for whatever stops it.

import { el, emit, fill, toast } from "../dom.js";
import { keep, recall } from "../kept.js";
import { closeSheets, sheet } from "../sheets.js";
import { catchUpButtons } from "./catch-up.js";
import { Lens } from "./lens.js";
import { Sender } from "./sender.js";

const AIMED_AFTER_MS = 2500;
const HOW_TO_PLACE =
  "Prop the phone up high, looking down on the discards and the spreads. Nothing it sees is kept.";
const SECURE_ONLY = "A phone lends its camera only to a secure page.";
const WARNING =
  `${SECURE_ONLY} ` +
  "Your browser will warn once that the page is not private, " +
  "because the laptop vouches for itself. Tap Advanced or Show Details, then go on to the page.";
const LEAVES_THE_HOUSE =
  "The camera's pictures leave the house: the server reads them, and keeps none. Whoever runs it could see them, " +
  "so aim at the table and not at people.";
const ON_OFFER = "[data-post^='camera/offers/']";
const AGREED = "agreed to the camera";
const NO_HTTPS = "The laptop is not serving https, which a phone's camera needs. Its window says why.";

/** @type {CameraPage | null} */
let theOne = null;

/**
 * @param {string} url The camera's routes for this match.
 * @param {string} secureUrl This page over https, if there is one.
 */
export function cameraPage(url, secureUrl) {
  theOne ??= new CameraPage(url, secureUrl);
  return theOne;
}

class CameraPage {
  #lens = new Lens();
  #advice = el("p.fault", { role: "status" });
  /** @type {ReturnType<typeof sheet> | null} */
  #aiming = null;
  /** @type {number | null} Since when all has been well, while the sheet is waiting to close by itself. */
  #wellSince = null;
  #closesWhenAimed = false;

  /**
   * @param {string} url
   * @param {string} secureUrl
   */
  constructor(url, secureUrl) {
    this.url = url;
    this.secureUrl = secureUrl;
    this.sender = new Sender(url, this.#lens, {
      advice: (advice) => this.#advise(advice),
      stopped: (sentence, canTakeOver) => this.#stopped(sentence, canTakeOver),
    });
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && this.sender.isRunning) {
        toast("The camera saw nothing while this page was out of sight. It is catching up.");
      }
    });
  }

  resume() {
    this.sender.start();
  }

  open(takeOver = false) {
    if (!window.isSecureContext) return this.#explainHttps();
    if ("farOff" in document.body.dataset && !recall(AGREED)) return this.#askFirst();
    this.#closesWhenAimed = !this.sender.isRunning;
    this.#wellSince = null;
    const aiming = this.#sheet("Aim the camera", HOW_TO_PLACE);
    this.#aiming = aiming;
    aiming.body.prepend(fill(this.#advice, "Starting the camera…"));
    this.#lens.showIn(aiming.body);
    aiming.dialog.addEventListener("close", () => {
      if (this.#aiming !== aiming) return;
      this.#aiming = null;
      if (this.sender.isRunning) this.#lens.showIn(document.body); // A hand may be in the picture.
    });
    const stop = () => {
      if (!document.querySelector(ON_OFFER)) return this.sender.stop().then(aiming.close);
      this.#askBeforeStopping();
    };
    fill(
      aiming.footer,
      el("button", { onclick: stop }, "Stop the camera"),
      el("button.primary", { onclick: aiming.close }, "To the table"),
    );
    if (!this.sender.isRunning) this.sender.start(takeOver);
  }

  /** @param {string | null} advice */
  #advise(advice) {
    fill(this.#advice, advice ?? "That is a good view.");
    this.#wellSince = advice ? null : (this.#wellSince ?? performance.now());
    const isAimed = this.#wellSince !== null && performance.now() - this.#wellSince > AIMED_AFTER_MS;
    if (isAimed && this.#closesWhenAimed) this.#aiming?.close();
  }

  /**
   * @param {string} sentence
   * @param {boolean} canTakeOver
   */
  #stopped(sentence, canTakeOver) {
    const { footer, close } = this.#sheet("This camera is off", sentence);
    const again = el(
      "button",
      { onclick: () => this.open(canTakeOver) },
      canTakeOver ? "Use this one" : "Try again",
    );
    fill(footer, again, el("button.primary", { onclick: close }, "To the table"));
    emit("news", { speech: "This camera is off." });
  }

  #askBeforeStopping() {
    closeSheets();
    const { body, footer, close } = sheet("Stop the camera?");
    fill(body, el("p", {}, "The cards that it has read are not confirmed yet. Stopping forgets them."));
    fill(
      footer,
      el("button", { onclick: () => this.sender.stop().then(close) }, "Stop anyway"),
      el("button.primary", { onclick: close }, "To the table"),
    );
  }

  #askFirst() {
    const agree = () => {
      keep(AGREED, true);
      this.open();
    };
    this.#sheet("Follow by camera", LEAVES_THE_HOUSE).footer.append(
      el("button.primary", { onclick: agree }, "Start the camera"),
    );
  }

  #explainHttps() {
    const { footer } = this.#sheet(
      "Follow by camera",
      !this.secureUrl ? NO_HTTPS : "farOff" in document.body.dataset ? SECURE_ONLY : WARNING,
    );
    if (this.secureUrl)
      footer.append(el("a.button.primary", { href: this.secureUrl }, "Open the secure page"));
  }

  /**
   * Whatever else it says, one photo is a way on.
   * @param {string} title
   * @param {string} sentence
   */
  #sheet(title, sentence) {
    closeSheets();
    const opened = sheet(title);
    fill(
      opened.body,
      el("p", {}, sentence),
      el("h3", {}, "Or catch up from one photo of the table"),
      catchUpButtons(this.url),
    );
    return opened;
  }
}
