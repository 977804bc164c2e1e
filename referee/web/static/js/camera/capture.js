// The phone's camera: its stream, and frames of it that differ from the last.

/** As much as the server's tracker uses. */
const MAX_SIDE_PX = 1920;
const JPEG_QUALITY = 0.85;
const THUMBNAIL = { width: 160, height: 90 };
const NOISE_LEVEL = 14;
const MIN_CHANGED_PIXELS = 5;
/** About five seconds. A sensor has noise, so even a still table never gives the very same pixels. */
const FROZEN_AFTER_LOOKS = 25;
const CONSTRAINTS = {
  facingMode: "environment",
  width: { ideal: MAX_SIDE_PX },
  height: { ideal: (MAX_SIDE_PX * 9) / 16 },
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
  /** Of the latest look. @type {Uint8ClampedArray | null} */
  #thumbnail = null;
  /** Of the latest frame that was taken. @type {Uint8ClampedArray | null} */
  #sentThumbnail = null;
  #lifelessLooks = 0;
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
    this.#track = this.#thumbnail = this.#sentThumbnail = this.video.srcObject = null;
    this.#lifelessLooks = 0;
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

  get aspectRatio() {
    return this.video.videoWidth / this.video.videoHeight || 16 / 9;
  }

  /**
   * Says how the image compares with the last frame, and tries to revive a video that has stopped.
   * @returns {"changed" | "same" | "missing" | "frozen"} It is frozen once it has been missing or lifeless for long.
   */
  look() {
    if (this.video.paused) this.video.play().catch(() => {});
    // While another app has the camera, the track is muted and its image is old or black.
    const hasImage = this.#track?.muted === false && this.video.videoWidth > 0;
    const [before, now] = [this.#thumbnail, hasImage ? this.#readThumbnail() : null];
    const isAlive = now && (!before || now.some((value, index) => value !== before[index]));
    this.#thumbnail = now ?? before;
    this.#lifelessLooks = isAlive ? 0 : this.#lifelessLooks + 1;
    if (this.#lifelessLooks >= FROZEN_AFTER_LOOKS) {
      // The next `open` asks for a new stream.
      if (this.#lifelessLooks % FROZEN_AFTER_LOOKS === 0 && !this.#track?.muted) this.#track?.stop();
      return "frozen";
    }
    if (!now) return "missing";
    return this.#sentThumbnail && !differ(now, this.#sentThumbnail) ? "same" : "changed";
  }

  /** @returns {Promise<Blob | null>} A JPEG of the image that `look` has just seen. */
  takeFrame() {
    this.#sentThumbnail = this.#thumbnail;
    const { videoWidth, videoHeight } = this.video;
    const scale = Math.min(1, MAX_SIDE_PX / Math.max(videoWidth, videoHeight));
    this.#draw(Object.assign(this.#frameCanvas, { width: videoWidth * scale, height: videoHeight * scale }));
    return new Promise((resolve) => this.#frameCanvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
  }

  #readThumbnail() {
    return this.#draw(this.#thumbnailCanvas).getImageData(0, 0, THUMBNAIL.width, THUMBNAIL.height).data;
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
