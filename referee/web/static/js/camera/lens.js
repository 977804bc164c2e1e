// The phone's camera: its picture, whether that has changed, and a frame of it.

const LONGEST_SIDE = 1920;
const THUMBNAIL = { width: 160, height: 90 };
const NOISE = 14;
const FEWEST_CHANGED = 5;

/** @type {Record<string, string>} */
const FAILURES = {
  NotAllowedError:
    "This phone was not allowed to use its camera. Allow the camera for this address in the browser's settings.",
  NotFoundError: "No camera was found here. Join with a phone that has one, and tap Camera there.",
};
const BUSY = "The camera would not start. Close any other app that is using it.";

export class Lens {
  video = Object.assign(document.createElement("video"), {
    className: "viewfinder",
    muted: true,
    playsInline: true,
  });
  /** @type {MediaStreamTrack | null} */
  #track = null;
  /** @type {Uint8ClampedArray | null} */
  #lastSent = null;
  #small = Object.assign(document.createElement("canvas"), THUMBNAIL);
  #large = document.createElement("canvas");

  /** Rejects with a sentence for the table. */
  async open() {
    if (this.#track?.readyState === "live") return;
    const wanted = {
      facingMode: "environment",
      width: { ideal: 1920 },
      height: { ideal: 1080 },
      frameRate: 15,
    };
    const stream = await navigator.mediaDevices.getUserMedia({ video: wanted }).catch(({ name }) => {
      throw new Error(FAILURES[name] ?? BUSY);
    });
    [this.#track] = stream.getVideoTracks();
    this.video.srcObject = stream;
    this.showIn(this.video.parentElement ?? document.body);
  }

  close() {
    this.#track?.stop();
    this.#track = this.#lastSent = this.video.srcObject = null;
    this.video.remove();
  }

  /** @param {Element} parent */
  showIn(parent) {
    parent.prepend(this.video);
    this.video.play().catch(() => {}); // Cut short when it is moved again.
  }

  get hasEnded() {
    return this.#track?.readyState !== "live";
  }

  /** False while the phone is locked or another app has the camera: the picture is then old or black. */
  get isSeeing() {
    return !document.hidden && this.#track?.muted === false && this.video.videoWidth > 0;
  }

  /**
   * A JPEG, or null if it would look like the last.
   * @param {boolean} evenIfTheSame
   * @returns {Promise<Blob | null>}
   */
  async frame(evenIfTheSame) {
    const now = this.#draw(this.#small).getImageData(0, 0, THUMBNAIL.width, THUMBNAIL.height).data;
    if (!evenIfTheSame && this.#lastSent && !differ(now, this.#lastSent)) return null;
    this.#lastSent = now;
    const { videoWidth, videoHeight } = this.video;
    const scale = Math.min(1, LONGEST_SIDE / Math.max(videoWidth, videoHeight));
    this.#draw(Object.assign(this.#large, { width: videoWidth * scale, height: videoHeight * scale }));
    return new Promise((resolve) => this.#large.toBlob(resolve, "image/jpeg", 0.85));
  }

  /** @param {HTMLCanvasElement} canvas */
  #draw(canvas) {
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.imageSmoothingQuality = "medium";
    context.drawImage(this.video, 0, 0, canvas.width, canvas.height);
    return context;
  }
}

/**
 * Compares the green of each pixel, in which both red and black ink are dark.
 * @param {Uint8ClampedArray} one
 * @param {Uint8ClampedArray} other
 */
function differ(one, other) {
  let changed = 0;
  for (let green = 1; green < one.length; green += 4)
    changed += Number(Math.abs(one[green] - other[green]) > NOISE);
  return changed >= FEWEST_CHANGED;
}
