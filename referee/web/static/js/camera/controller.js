// Starts and stops this tab's camera, and says what to do about anything that is in its way.

import { button, el, emit, fill, icon, listen } from "../core/dom.js";
import { NO_CONNECTION, request } from "../core/http.js";
import { showMatch } from "../core/live.js";
import {
  closeSheets,
  confirmAction,
  interceptNavigation,
  navigate,
  openSheet,
  toast,
} from "../core/sheets.js";
import { phoneStorage, prefers } from "../core/storage.js";
import { sendBeforeLeaving } from "../core/writes.js";
import { AimingSheet } from "./aiming-sheet.js";
import { VideoCapture } from "./capture.js";
import { openCatchUp } from "./catch-up.js";
import { forgetSeats, saveSeats } from "./saved-seats.js";
import { FrameUploader } from "./uploader.js";

const CONSENT_KEY = "agreed to the camera";
const RECORDING_FILE = "tonk-hand.jsonl.gz";
const PRIVACY_NOTICE =
  "The camera's pictures leave the house. The server reads them and doesn't keep them, " +
  "but whoever runs it could see them, so aim at the table and not at people.";
const WHAT_IT_DOES =
  "Prop this phone up over the table, and the camera keeps track of turns, spreads and who can drop.";
const IN_USE = "Another phone is already the camera. Go on only if this one should take its place.";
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

/** @param {boolean} hasHttps Whether the server has this page over https too. */
export function cameraController(hasHttps) {
  instance ??= new CameraController(hasHttps);
  return instance;
}

class CameraController {
  #capture = new VideoCapture();
  /** @type {AimingSheet | null} */
  #aiming = null;
  #hasOffer = document.querySelector("[data-offer]") !== null;

  /** @param {boolean} hasHttps */
  constructor(hasHttps) {
    this.hasHttps = hasHttps;
    this.uploader = new FrameUploader(this.#capture, {
      onReceipt: () => this.#aiming?.refresh(),
      onFrozen: () => emit("announce", "The camera's picture is frozen."),
      onDelay: (message) => this.#aiming?.showProblem(message),
      onFailure: (message, canTakeOver) => this.#showFailure(message, canTakeOver),
    });
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && this.uploader.isRunning && !this.uploader.isPaused)
        toast("The camera couldn't see while this page was hidden. It's catching up.");
    });
    // A page load would cost an iPhone its voice, its wake lock and its permission to use the camera.
    interceptNavigation(async (url) => this.uploader.isRunning && showMatch(url));
    // The sheet would hide the ruling.
    listen("screen", () => {
      const hadOffer = this.#hasOffer;
      this.#hasOffer = document.querySelector("[data-offer]") !== null;
      if (this.#hasOffer && !hadOffer) this.#aiming?.closeIfUnused();
    });
  }

  resume() {
    this.uploader.start();
    askForTap();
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
    const aiming = new AimingSheet({
      capture: this.#capture,
      isStarting,
      actions: el("div", { class: "panel rows" }, this.#catchUpRow(), this.#recordingRow()),
      fetchView: (seats) => this.#fetchView(seats),
      onStop: () => this.#stop(),
      onClose: (seats) => {
        if (seats && this.uploader.isRunning) saveSeats(seats);
        if (this.#aiming !== aiming) return;
        this.#aiming = null;
        if (this.uploader.isRunning && !this.uploader.isPaused) this.#capture.showIn(document.body);
      },
    });
    this.#aiming = aiming;
    if (!isStarting) return void aiming.refresh();
    forgetSeats(); // The phone may be somewhere else by now.
    this.uploader.start(takeOver);
  }

  /** @param {import("./seat-markers.js").Seats | null} seats */
  async #fetchView(seats) {
    const { token } = this.uploader;
    const reply =
      token && (await request(`${this.uploader.url}/view?token=${token}`, { json: seats ? { seats } : {} }));
    return reply && !reply.refusal ? JSON.parse(reply.text).view : null;
  }

  async #stop() {
    closeSheets();
    const detail = "The cards it read aren't confirmed yet. Stopping forgets them.";
    if (!this.#hasOffer || (await confirmAction("Stop the camera?", detail, "Stop anyway")))
      this.uploader.stop();
  }

  #recordingRow() {
    const onclick = () => saveRecording(this.uploader.url);
    const words = rowText("Save the last hand's recording", "For a bug report. It has no pictures.");
    return el("button", { class: "row", onclick }, icon("download"), words);
  }

  /** The photo needs the phone's camera, and the live camera's moves would make its answers stale. */
  #catchUpRow() {
    const onclick = () => {
      this.uploader.isPaused = true;
      closeSheets();
      openCatchUp(this.uploader.url, () => {
        this.uploader.isPaused = false;
      });
    };
    const words = rowText("Take a picture of the table", "To catch up on a hand with one photo.");
    return el("button", { class: "row", onclick }, icon("image"), words);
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
    fill(this.#introduce(PRIVACY_NOTICE).footer, button("Start the camera", agree, "primary"));
  }

  #explainHttps() {
    const detail = !this.hasHttps ? NO_HTTPS : isHosted ? "" : CERTIFICATE_WARNING;
    const { footer } = this.#introduce(detail);
    // The secure page is another origin, where the queue cannot follow.
    const leave = async () => (await sendBeforeLeaving()) && navigate(`${this.uploader.url}/secure`);
    if (this.hasHttps) fill(footer, button("Set up the camera", leave, "primary"));
  }

  /** @param {string} detail */
  #introduce(detail) {
    const isInUse = document.querySelector('[data-camera="following"]') !== null;
    return this.#openNotice("Referee by camera", isInUse ? IN_USE : WHAT_IT_DOES, detail);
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
 * Fetches it first, because a plain link would fail with no word of why.
 * @param {string} url
 */
async function saveRecording(url) {
  try {
    const response = await fetch(`${url}/recording.gz`, { headers: { Accept: "application/json" } });
    if (!response.ok) return toast((await response.json()).error.message);
    el("a", { href: URL.createObjectURL(await response.blob()), download: RECORDING_FILE }).click();
    toast(`Look for ${RECORDING_FILE} in this phone's downloads.`);
  } catch {
    toast(NO_CONNECTION);
  }
}

/** After a page load, an iPhone neither speaks nor stays on until the page is tapped. */
function askForTap() {
  if (navigator.userActivation?.hasBeenActive || !(prefers("speak") || prefers("awake"))) return;
  const words = `Tap here so this phone can ${prefers("speak") ? "call the game out loud" : "keep its screen on"}.`;
  const notice = el("button", { class: "notice tap-notice" }, icon("smartphone"), words);
  document.getElementById("screen")?.before(notice);
  document.addEventListener("click", () => notice.remove(), { once: true });
}

/**
 * @param {string} text
 * @param {string} detail
 */
const rowText = (text, detail) => el("span", { class: "grow" }, text, " ", el("small", {}, detail));
