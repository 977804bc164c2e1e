// Uploads the camera's frames one request at a time, so that frames are skipped while the server is behind.

import { NO_CONNECTION, request } from "../core/http.js";
import { tabStorage } from "../core/storage.js";
import { sendSeats } from "./saved-seats.js";

const FRAME_INTERVAL_MS = 200;
const HEARTBEAT_MS = 850;
/** Focus can drift too slowly for the image to count as changed. */
const MAX_FRAME_GAP_MS = 3000;
const RETRY_MS = 1500;
const TEMPORARY_REFUSALS = ["busy", "too_many"];

/**
 * Which match this tab is the camera of. It is stored with the tab, so that closing the tab ends it.
 * @typedef {{ url: string, token?: string }} Session
 */
/**
 * @typedef {object} Listener
 * @property {() => void} onReceipt The server has answered a frame or a heartbeat.
 * @property {() => void} onFrozen
 * @property {(message: string) => void} onDelay The uploader will try again.
 * @property {(message: string, canTakeOver: boolean) => void} onFailure The uploader has stopped.
 */

const sleep = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

class CameraInUse extends Error {}

/**
 * Resolves to null if it is worth trying again, and rejects with the server's message if it is not.
 * @param {string} url
 * @param {FormData | URLSearchParams} form
 */
async function post(url, form = new URLSearchParams()) {
  const reply = await request(url, { form, timeoutSeconds: 20 });
  if (reply?.refusal && !TEMPORARY_REFUSALS.includes(reply.refusal.code))
    throw new Error(reply.refusal.message);
  return reply && !reply.refusal ? JSON.parse(reply.text) : null;
}

export class FrameUploader {
  /** Identifies the current run, so that an older one ends after its last request. @type {symbol | null} */
  #run = null;
  /** @type {Session | null} */
  #session = tabStorage.get("camera") ?? null;
  #isPaused = false;
  #isFrozen = false;
  #wantsFrame = true;
  #frameSentAt = 0;
  #requestSentAt = 0;

  /**
   * @param {import("./capture.js").VideoCapture} capture
   * @param {Listener} listener
   */
  constructor(capture, listener) {
    this.capture = capture;
    this.listener = listener;
  }

  /** The camera's routes for the match on screen. */
  get url() {
    return `/matches/${document.body.dataset.match}/camera`;
  }

  get isRunning() {
    return this.#run !== null;
  }

  get token() {
    return this.#session?.token;
  }

  get isPaused() {
    return this.#isPaused;
  }

  /** A paused uploader keeps its session, but frees the phone's camera and sends nothing. */
  set isPaused(value) {
    this.#isPaused = value;
    if (value) this.capture.close();
  }

  async start(takeOver = false) {
    const run = Symbol();
    this.#run = run;
    try {
      await this.#upload(() => this.#run === run, takeOver);
    } catch (error) {
      if (this.#run !== run || !(error instanceof Error)) return;
      this.stop();
      this.listener.onFailure(error.message, error instanceof CameraInUse);
    }
    if (!this.#run) await this.stop(); // The stream may have opened, or a reply come, since it was stopped.
  }

  async stop() {
    this.#run = null;
    this.capture.close();
    await this.#endSession(null);
  }

  /**
   * @param {() => boolean} isCurrent
   * @param {boolean} takeOver
   */
  async #upload(isCurrent, takeOver) {
    let mayTakeOver = takeOver;
    while (isCurrent()) {
      const startedAt = performance.now();
      const { url } = this;
      if (this.#session?.url !== url) await this.#endSession({ url });
      if (this.#isPaused) this.capture.close();
      else if (!document.hidden) await this.capture.open();
      const token = isCurrent() && (this.#session?.token ?? (await this.#startSession(url, mayTakeOver)));
      mayTakeOver &&= !token;
      if (token && !this.#isPaused && !document.hidden) await this.#report(url, token);
      if (token && url === this.url) await sendSeats(url, token);
      await sleep(startedAt + FRAME_INTERVAL_MS - performance.now());
    }
  }

  /**
   * Sends a frame if there is reason to, or else a heartbeat if one is due.
   * @param {string} url
   * @param {string} token
   */
  async #report(url, token) {
    const [image, now, wasFrozen] = [this.capture.look(), performance.now(), this.#isFrozen];
    this.#isFrozen = image === "frozen";
    if (this.#isFrozen && !wasFrozen) this.listener.onFrozen();
    const isDue = this.#wantsFrame || now - this.#frameSentAt > MAX_FRAME_GAP_MS;
    const frame = image === "changed" || (image === "same" && isDue) ? await this.capture.takeFrame() : null;
    if (image === "missing" || (!frame && now - this.#requestSentAt < HEARTBEAT_MS)) return;

    const form = frame ? new FormData() : undefined;
    if (frame) form?.append("frame", frame, "frame");
    [this.#requestSentAt, this.#frameSentAt] = [now, frame ? now : this.#frameSentAt];
    const receipt = await post(`${url}/frames?token=${token}${this.#isFrozen ? "&frozen" : ""}`, form);
    this.#wantsFrame = receipt?.wants_frame ?? true;
    if (!receipt) await this.#backOff();
    // The server was restarted, or another camera took over.
    else if (receipt.is_stopped) this.#setSession({ url });
    else this.listener.onReceipt();
  }

  /**
   * @param {string} url
   * @param {boolean} takeOver
   * @returns {Promise<string | null>} The session's token.
   */
  async #startSession(url, takeOver) {
    const reply = await post(`${url}/start`, new URLSearchParams(takeOver ? { take_over: "yes" } : {}));
    if (reply?.in_use) throw new CameraInUse(reply.in_use);
    if (reply?.token) this.#setSession({ url, token: reply.token });
    else await this.#backOff(reply?.not_yet);
    return reply?.token ?? null;
  }

  /** @param {Session | null} next */
  async #endSession(next) {
    const ended = this.#session;
    this.#setSession(next);
    if (ended?.token) await post(`${ended.url}/stop?token=${ended.token}`).catch(() => null);
  }

  /** @param {Session | null} session */
  #setSession(session) {
    this.#session = session;
    tabStorage.set("camera", session);
  }

  async #backOff(reason = `${NO_CONNECTION} The camera will keep trying.`) {
    this.listener.onDelay(reason);
    await sleep(RETRY_MS);
  }
}
