// Starts and stops this tab's camera, and says what to do about anything that is in its way.

import { button, el, emit, fill, icon } from "../core/dom.js";
import { closeSheets, confirmAction, navigate, openSheet, toast } from "../core/sheets.js";
import { phoneStorage } from "../core/storage.js";
import { sendBeforeLeaving } from "../core/writes.js";
import { AimingSheet } from "./aiming-sheet.js";
import { VideoCapture } from "./capture.js";
import { openCatchUp } from "./catch-up.js";
import { FrameUploader } from "./uploader.js";

const CONSENT_KEY = "agreed to the camera";
const PRIVACY_NOTICE =
  "The camera's pictures leave the house. The server reads them and doesn't keep them, " +
  "but whoever runs it could see them, so aim at the table and not at people.";
const WHAT_IT_DOES =
  "Prop this phone up over the table, and the camera keeps track of turns, spreads and who can drop.";
const CERTIFICATE_WARNING =
  "Your phone will show a warning, because this comes from your own laptop. " +
  "Tap Advanced or Show Details to go on.";
const NO_HTTPS = "It can't be set up right now. The app's window on the laptop says why.";

const isHosted = "remote" in document.body.dataset;
for (const name of ["cards", "camera"]) {
  const href = new URL(`../../css/${name}.css`, import.meta.url);
  document.head.append(el("link", { rel: "stylesheet", href }));
}

/** @type {CameraController | null} */
let instance = null;

/**
 * @param {string} url The camera's routes for this match.
 * @param {string} secureUrl This page over https, or empty if there is none.
 */
export function cameraController(url, secureUrl) {
  instance ??= new CameraController(url, secureUrl);
  return instance;
}

class CameraController {
  #capture = new VideoCapture();
  /** @type {AimingSheet | null} */
  #aiming = null;

  /**
   * @param {string} url
   * @param {string} secureUrl
   */
  constructor(url, secureUrl) {
    this.url = url;
    this.secureUrl = secureUrl;
    this.uploader = new FrameUploader(url, this.#capture, {
      onStatus: (hint, passed) => this.#aiming?.update(hint, passed),
      onFailure: (message, canTakeOver) => this.#showFailure(message, canTakeOver),
    });
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && this.uploader.isRunning && !this.uploader.isPaused)
        toast("The camera couldn't see while this page was hidden. It's catching up.");
    });
  }

  resume() {
    this.uploader.start();
  }

  open(takeOver = false) {
    if (!window.isSecureContext) this.#explainHttps();
    else if (isHosted && !phoneStorage.get(CONSENT_KEY)) this.#askForConsent();
    else this.#aim(takeOver);
  }

  /** @param {boolean} takeOver */
  #aim(takeOver) {
    closeSheets();
    const isStarting = !this.uploader.isRunning;
    const stop = actionRow("x", "Stop the camera", () => this.#stop());
    const aiming = new AimingSheet({
      isStarting,
      actions: el("div", { class: "panel rows" }, this.#catchUpRow(), stop),
      onClose: () => {
        if (this.#aiming !== aiming) return;
        this.#aiming = null;
        if (this.uploader.isRunning && !this.uploader.isPaused) this.#capture.showIn(document.body);
      },
    });
    this.#aiming = aiming;
    this.#capture.showIn(aiming.sheet.body);
    if (isStarting) this.uploader.start(takeOver);
  }

  async #stop() {
    closeSheets();
    const detail = "The cards it read aren't confirmed yet. Stopping forgets them.";
    const hasOffer = document.querySelector("[data-offer]");
    if (!hasOffer || (await confirmAction("Stop the camera?", detail, "Stop anyway"))) this.uploader.stop();
  }

  /** The photo needs the phone's camera, and the live camera's moves would make its answers stale. */
  #catchUpRow() {
    return actionRow("image", "Take a picture of the table", () => {
      this.uploader.isPaused = true;
      closeSheets();
      openCatchUp(this.url, () => {
        this.uploader.isPaused = false;
      });
    });
  }

  /**
   * @param {string} message
   * @param {boolean} canTakeOver
   */
  #showFailure(message, canTakeOver) {
    const { footer, close } = this.#openNotice("This camera is off", message);
    const retry = button(canTakeOver ? "Use this one" : "Try again", () => this.open(canTakeOver));
    fill(footer, retry, button("Back to the game", close, "primary"));
    emit("announce", "This camera is off.");
  }

  #askForConsent() {
    const agree = () => {
      phoneStorage.set(CONSENT_KEY, true);
      this.#aim(false);
    };
    fill(
      this.#openNotice("Referee by camera", WHAT_IT_DOES, PRIVACY_NOTICE).footer,
      button("Start the camera", agree, "primary"),
    );
  }

  #explainHttps() {
    const detail = !this.secureUrl ? NO_HTTPS : isHosted ? "" : CERTIFICATE_WARNING;
    const { footer } = this.#openNotice("Referee by camera", WHAT_IT_DOES, detail);
    // The secure page is another origin, where the queue cannot follow.
    const leave = async () => (await sendBeforeLeaving()) && navigate(this.secureUrl);
    if (this.secureUrl) fill(footer, button("Set up the camera", leave, "primary"));
  }

  /**
   * Whatever keeps the live camera off, a photo may still work.
   * @param {string} title
   * @param {string[]} messages
   */
  #openNotice(title, ...messages) {
    closeSheets();
    const sheet = openSheet(title);
    const paragraphs = messages.map((message) => message && el("p", {}, message));
    fill(sheet.body, paragraphs, el("div", { class: "panel rows" }, this.#catchUpRow()));
    return sheet;
  }
}

/**
 * @param {string} iconName
 * @param {string} label
 * @param {() => unknown} onclick
 */
const actionRow = (iconName, label, onclick) =>
  el("button", { class: "row", onclick }, icon(iconName), el("span", { class: "grow" }, label));
