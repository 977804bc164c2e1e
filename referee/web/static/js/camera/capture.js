// The phone's camera: its stream, and frames of it that differ from the last.

const MAX_SIDE_PX = 1920;
const JPEG_QUALITY = 0.85;
const THUMBNAIL = { width: 160, height: 90 };
const NOISE_LEVEL = 14;
const MIN_CHANGED_PIXELS = 5;
const CONSTRAINTS = {
  facingMode: "environment",
  width: { ideal: 1920 },
  height: { ideal: 1080 },
  frameRate: 15,
};

/** @type {Record<string, string>} */
const ERROR_MESSAGES = {
  NotAllowedError: "This site isn't allowed to use the camera. Allow it in the browser's settings.",
  NotFoundError: "There's no camera here. Join with a phone that has one.",
};
const CAMERA_BUSY = "The camera won't start. Close any other app that's using it.";

export class VideoCapture {
  video = Object.assign(document.createElement("video"), {
    className: "viewfinder",
    ariaLabel: "What the camera sees",
    muted: true,
    playsInline: true,
  });
  /** @type {MediaStreamTrack | null} */
  #track = null;
  /** @type {Uint8ClampedArray | null} */
  #lastThumbnail = null;
  #thumbnailCanvas = Object.assign(document.createElement("canvas"), THUMBNAIL);
  #frameCanvas = document.createElement("canvas");

  /** Rejects with a message for the user. */
  async open() {
    if (!this.hasEnded) return;
    const stream = await navigator.mediaDevices.getUserMedia({ video: CONSTRAINTS }).catch(({ name }) => {
      throw new Error(ERROR_MESSAGES[name] ?? CAMERA_BUSY);
    });
    [this.#track] = stream.getVideoTracks();
    this.video.srcObject = stream;
    this.showIn(this.video.parentElement ?? document.body);
  }

  close() {
    this.#track?.stop();
    this.#track = this.#lastThumbnail = this.video.srcObject = null;
    this.video.remove();
  }

  /** @param {Element} parent */
  showIn(parent) {
    parent.prepend(this.video);
    this.video.play().catch(() => {}); // It rejects if the video is moved again first.
  }

  get hasEnded() {
    return this.#track?.readyState !== "live";
  }

  /** False while the phone is locked or another app has the camera, when the image is old or black. */
  get hasImage() {
    return !document.hidden && this.#track?.muted === false && this.video.videoWidth > 0;
  }

  /**
   * Returns a JPEG, or null if it would look like the last one.
   * @param {boolean} evenIfUnchanged
   * @returns {Promise<Blob | null>}
   */
  async frame(evenIfUnchanged) {
    const { data } = this.#draw(this.#thumbnailCanvas).getImageData(0, 0, THUMBNAIL.width, THUMBNAIL.height);
    if (!evenIfUnchanged && this.#lastThumbnail && !differ(data, this.#lastThumbnail)) return null;
    this.#lastThumbnail = data;
    const { videoWidth, videoHeight } = this.video;
    const scale = Math.min(1, MAX_SIDE_PX / Math.max(videoWidth, videoHeight));
    this.#draw(Object.assign(this.#frameCanvas, { width: videoWidth * scale, height: videoHeight * scale }));
    return new Promise((resolve) => this.#frameCanvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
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
 * Compares the green channel, in which both red and black ink are dark.
 * @param {Uint8ClampedArray} one
 * @param {Uint8ClampedArray} other
 */
function differ(one, other) {
  let changed = 0;
  for (let green = 1; green < one.length; green += 4)
    changed += Number(Math.abs(one[green] - other[green]) > NOISE_LEVEL);
  return changed >= MIN_CHANGED_PIXELS;
}
