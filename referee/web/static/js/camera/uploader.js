// Uploads the camera's frames one request at a time, so that frames are skipped while the server is behind.

import { NO_CONNECTION, request } from "../core/http.js";
import { tabStorage } from "../core/storage.js";

const FRAME_INTERVAL_MS = 200;
const HEARTBEAT_MS = 850;
const RETRY_MS = 1500;
const TEMPORARY_REFUSALS = ["busy", "too_many"];

/**
 * Which match this tab is the camera of. It is stored with the tab, so that closing the tab ends it.
 * @typedef {{ url: string, token?: string }} Session
 */
/**
 * @typedef {object} Listener
 * @property {(hint: string | null, passed: string[]) => void} onStatus The hint is null if the view is good.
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

  /**
   * @param {string} url
   * @param {import("./capture.js").VideoCapture} capture
   * @param {Listener} listener
   */
  constructor(url, capture, listener) {
    this.url = url;
    this.capture = capture;
    this.listener = listener;
  }

  get isRunning() {
    return this.#run !== null;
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
    let [wantsFrame, sentAt, mayTakeOver] = [true, 0, takeOver];
    if (this.#session?.url !== this.url) await this.#endSession({ url: this.url });
    while (isCurrent()) {
      const startedAt = performance.now();
      if (this.#isPaused) this.capture.close();
      else if (!document.hidden) await this.capture.open();
      const token = isCurrent() && (this.#session?.token ?? (await this.#startSession(mayTakeOver)));
      mayTakeOver &&= !token;
      if (token && this.capture.hasImage) {
        const frame = await this.capture.frame(wantsFrame);
        if (frame || startedAt - sentAt > HEARTBEAT_MS) {
          sentAt = startedAt;
          wantsFrame = await this.#send(token, frame);
        }
      }
      await sleep(startedAt + FRAME_INTERVAL_MS - performance.now());
    }
  }

  /**
   * Returns whether the next frame must be sent even if nothing has changed.
   * @param {string} token
   * @param {Blob | null} frame Null for a heartbeat.
   */
  async #send(token, frame) {
    const form = frame ? new FormData() : undefined;
    if (frame) form?.append("frame", frame, "frame");
    const receipt = await post(`${this.url}/frames?token=${token}`, form);
    if (!receipt) await this.#backOff();
    // The server was restarted, or another camera took over.
    else if (receipt.is_stopped) this.#setSession({ url: this.url });
    else this.listener.onStatus(receipt.advice, receipt.passed);
    return receipt?.wants_frame ?? true;
  }

  /**
   * @param {boolean} takeOver
   * @returns {Promise<string | null>} The session's token.
   */
  async #startSession(takeOver) {
    const reply = await post(`${this.url}/start`, new URLSearchParams(takeOver ? { take_over: "yes" } : {}));
    if (reply?.in_use) throw new CameraInUse(reply.in_use);
    if (reply?.token) this.#setSession({ url: this.url, token: reply.token });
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
    this.listener.onStatus(reason, []);
    await sleep(RETRY_MS);
  }
}
