// A camera that plays a video, one frame for each that the server has taken. fake_camera.py supplies the frames.

(() => {
  const canvas = document.createElement("canvas");
  const { fetch } = window;
  let [shown, track, draws] = [null, null, 0];

  async function show(frame) {
    const bytes = Uint8Array.from(atob(frame.jpeg), (char) => char.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    Object.assign(canvas, { width: image.width, height: image.height });
    const context = canvas.getContext("2d");
    context.drawImage(image, 0, 0);
    // A sensor's noise, by which the page tells a still table from a frozen video.
    context.fillStyle = ++draws % 2 ? "rgb(0 0 0 / 2%)" : "rgb(255 255 255 / 2%)";
    if (!window.isCameraFrozen) context.fillRect(0, 0, 24, 24);
    shown = frame;
  }

  function viewfinderTime() {
    const video = document.querySelector(".viewfinder");
    if (!video?.videoWidth || video.paused || track.readyState !== "live") return null;
    const frame = new VideoFrame(video);
    const { timestamp } = frame;
    frame.close();
    return timestamp;
  }

  async function advance() {
    const next = await window.videoFrame(!window.isCameraFrozen);
    const before = viewfinderTime();
    await show(next);
    while (before !== null && viewfinderTime() === before) await new Promise((done) => setTimeout(done, 10));
  }

  if (!navigator.mediaDevices) return;

  navigator.mediaDevices.getUserMedia = async () => {
    await show(await window.videoFrame(false));
    const stream = canvas.captureStream();
    [track] = stream.getVideoTracks();
    return stream;
  };

  window.fetch = async (url, options) => {
    if (!String(url).includes("/camera/frames")) return fetch(url, options);
    const response = await fetch(`${url}&at=${shown.at}`, options);
    const receipt = response.ok && (await response.clone().json());
    if (!receipt || receipt.is_stopped) return response;
    await advance();
    // Otherwise each still frame would wait for a heartbeat.
    return Response.json({ ...receipt, wants_frame: receipt.wants_frame || shown.is_playing }, response);
  };
})();
