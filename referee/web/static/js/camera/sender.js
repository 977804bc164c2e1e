// Sends what the lens sees, one request at a time, so that frames are skipped while the server is behind.

import { AWAY, ask } from "../net.js";
import { keepRun, recallRun } from "./run.js";

const LOOK_MS = 200;
const HEARTBEAT_MS = 850;
const RETRY_MS = 1500;

/**
 * @typedef {object} Listener
 * @property {(advice: string | null) => void} advice How to aim better, or null if all is well.
 * @property {(sentence: string, canTakeOver: boolean) => void} stopped
 */

const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Another camera is following. */
class InUse extends Error {}

/**
 * Resolves to null if there was no answer, and rejects with the server's sentence if it refused.
 * @param {string} url
 * @param {FormData | URLSearchParams} form
 */
async function post(url, form = new URLSearchParams()) {
  const answer = await ask(url, { form, seconds: 20 }).catch(() => null);
  if (answer?.error && !["busy", "too_many"].includes(answer.error.code))
    throw new Error(answer.error.message);
  return answer?.ok ? JSON.parse(answer.text) : null;
}

export class Sender {
  /** @type {symbol | null} */
  #running = null;

  /**
   * @param {string} url
   * @param {import("./lens.js").Lens} lens
   * @param {Listener} listener
   */
  constructor(url, lens, listener) {
    this.url = url;
    this.lens = lens;
    this.listener = listener;
  }

  get isRunning() {
    return this.#running !== null;
  }

  async start(takeOver = false) {
    const mine = Symbol();
    this.#running = mine;
    try {
      await this.#follow(() => this.#running === mine, takeOver);
    } catch (error) {
      if (this.#running !== mine || !(error instanceof Error)) return;
      this.stop();
      this.listener.stopped(error.message, error instanceof InUse);
    }
    if (!this.#running) await this.stop(); // The lens may have opened, or an answer come, since it was stopped.
  }

  async stop() {
    this.#running = null;
    this.lens.close();
    await this.#release(null);
  }

  /**
   * @param {() => boolean} goesOn
   * @param {boolean} takeOver
   */
  async #follow(goesOn, takeOver) {
    let [wantsFrame, sentAt, mayTakeOver] = [true, 0, takeOver];
    if (recallRun()?.url !== this.url) await this.#release({ url: this.url });
    while (goesOn()) {
      const began = performance.now();
      if (this.lens.hasEnded && !document.hidden) await this.lens.open();
      const token = goesOn() && (recallRun()?.token ?? (await this.#claim(mayTakeOver)));
      mayTakeOver &&= !token;
      const frame = token && this.lens.isSeeing ? await this.lens.frame(wantsFrame) : undefined;
      if (frame || (frame === null && began - sentAt > HEARTBEAT_MS)) {
        sentAt = began;
        wantsFrame = await this.#send(String(token), frame);
      }
      await pause(began + LOOK_MS - performance.now());
    }
  }

  /**
   * Whether the next look must be sent even if nothing has changed.
   * @param {string} token
   * @param {Blob | null} frame
   */
  async #send(token, frame) {
    const form = frame ? new FormData() : undefined;
    if (frame) form?.append("frame", frame, "frame");
    const receipt = await post(`${this.url}/frames?token=${token}`, form);
    if (!receipt) await this.#wait();
    else if (receipt.is_stopped)
      keepRun({ url: this.url }); // The laptop was restarted, or another camera took over.
    else this.listener.advice(receipt.advice);
    return receipt?.wants_frame ?? true;
  }

  /**
   * @param {boolean} takeOver
   * @returns {Promise<string | null>}
   */
  async #claim(takeOver) {
    const answer = await post(`${this.url}/start`, new URLSearchParams(takeOver ? { take_over: "yes" } : {}));
    if (answer?.in_use) throw new InUse(answer.in_use);
    if (answer?.token) keepRun({ url: this.url, token: answer.token });
    else await this.#wait(answer?.not_yet);
    return answer?.token ?? null;
  }

  /** @param {import("./run.js").Run | null} next */
  async #release(next) {
    const run = recallRun();
    keepRun(next);
    if (run?.token) await post(`${run.url}/stop?token=${run.token}`).catch(() => null);
  }

  async #wait(why = `${AWAY} The camera will carry on by itself.`) {
    this.listener.advice(why);
    await pause(RETRY_MS);
  }
}
