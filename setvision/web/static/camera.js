// This device's camera. One frame is in flight at a time, so a slow network lowers the rate and builds no queue.

import { keepAwake } from "./device.js";
import { html, sleep } from "./dom.js";
import { chooseLens, chosenLens, offerControls, withdrawControls } from "./lens.js";
import { bitmapOf } from "./place.js";

const LONG_SIDE = 1280;
const SHORTEST_GAP_MS = 50;
const FROZEN_MS = 1000;
const RETRY_MS = 500;
const REASONS = {
  NotAllowedError: "The camera is blocked. Allow it for this page in the browser's settings.",
  NotFoundError: "This device has no camera. Use a phone.",
  NotReadableError: "The camera is in use. Close other apps that use it.",
};
const INSECURE = "The camera only works on a secure page. Scan the QR code on the computer again.";
const STOPPED = "The camera has stopped. Close other apps that use it, then start it again.";
const FROZEN = "The camera's picture has frozen. Tap the screen, or start the camera again.";
const HIDDEN = "The camera cannot film while this page is out of sight. Keep it open.";

// Browsers pause a video that is scrolled away or hidden, so frames come from one that never leaves the screen.
// It is shared, because a second stream from the same camera silences the first on iOS.
const source = html("video", {
  playsinline: "", "aria-hidden": true, style: "position:fixed;top:0;left:0;z-index:99;width:2px;height:2px;opacity:.01;pointer-events:none",
});
source.muted = true;
const users = new Set();
let opening = null;
let deviceId;
let framesShown = 0;

const track = () => source.srcObject?.getVideoTracks()[0];
const play = (video) => video.paused && video.srcObject && video.play().catch(() => {});

function countFrames() {
  framesShown += 1;
  source.requestVideoFrameCallback(countFrames);
}
source.requestVideoFrameCallback?.(countFrames);
const frameMark = () => framesShown || source.currentTime; // The clock stands in where a browser does not count frames.

function close() {
  source.srcObject?.getTracks().forEach((each) => each.stop());
  source.srcObject = deviceId = null;
  source.remove();
  withdrawControls();
  keepAwake(false, "camera");
}

// After a loss, only the same camera is opened again: another would show the referee some other scene.
async function open() {
  if (!navigator.mediaDevices) throw new Error(INSECURE);
  const lens = deviceId ?? chosenLens();
  const which = lens ? { deviceId: { exact: lens } } : { facingMode: { ideal: "environment" } };
  const video = { ...which, width: { ideal: 1280 }, height: { ideal: 720 }, zoom: true }; // Chromium zooms only if asked now.
  try {
    source.srcObject = await navigator.mediaDevices.getUserMedia({ video });
  } catch (error) {
    if (deviceId || !lens || error.name === "NotAllowedError") {
      throw new Error(deviceId ? STOPPED : REASONS[error.name] ?? "The camera would not start. Reload the page.");
    }
    chooseLens({}); // The chosen lens is gone, or will not film.
    return open();
  }
  if (!users.size) return close();
  deviceId = track().getSettings().deviceId;
  document.body.append(source);
  play(source);
  keepAwake(true, "camera");
  offerControls(track(), changeLens);
}

// A phone opens one lens at a time. The next frame that is wanted opens the new one.
function changeLens() {
  track()?.stop();
  deviceId = null;
}

async function ensureOpen() {
  if (track()?.readyState !== "live") await (opening ??= open().finally(() => (opening = null)));
}

document.addEventListener("click", () => play(source), true);

// `video` only shows the picture. `send(frame, takenAt)` gets each new frame, with its `performance.now()`, and never one
// twice. `onTrouble(sentence)` is called, again and again, while there is no frame or `send` throws.
export class Camera {
  constructor(video, send, onTrouble) {
    Object.assign(this, { video, send, onTrouble, stream: null, run: null });
  }

  // A `stop()` while this waits for permission wins: `stream` then stays null.
  async start() {
    const run = (this.run = {});
    users.add(this);
    try {
      await ensureOpen();
    } catch (error) {
      if (this.run !== run) return;
      this.stop();
      throw error;
    }
    if (this.run !== run) return;
    this.show();
    this.pump(run);
  }

  stop() {
    this.run = this.stream = this.video.srcObject = null;
    if (users.delete(this) && !users.size) close();
  }

  show() {
    if (this.stream !== source.srcObject) this.stream = this.video.srcObject = source.srcObject;
    this.video.muted = true;
    play(source);
    play(this.video);
  }

  async pump(run) {
    const canvas = document.createElement("canvas");
    let sent = { mark: null, at: performance.now() + 2 * FROZEN_MS }; // A camera is slow to give its first frame.
    while (this.run === run) {
      const gap = sleep(SHORTEST_GAP_MS);
      try {
        if (document.hidden) throw new Error(HIDDEN);
        await ensureOpen();
        if (this.run !== run) return;
        this.show();
        if (track().muted) throw new Error(STOPPED);
        if (source.videoWidth && !source.paused && frameMark() !== sent.mark) {
          sent = { mark: frameMark(), at: performance.now() };
          await this.send(await grab(canvas), sent.at);
        } else if (performance.now() - sent.at > FROZEN_MS) throw new Error(FROZEN);
      } catch (error) {
        if (this.run === run) this.onTrouble(error.message);
        await sleep(RETRY_MS);
      }
      await gap;
    }
  }
}

// A JPEG to go over the network, or a bitmap where it stays on this device.
function grab(canvas) {
  const scale = Math.min(1, LONG_SIDE / Math.max(source.videoWidth, source.videoHeight));
  const [width, height] = [source.videoWidth, source.videoHeight].map((side) => Math.round(side * scale));
  if (bitmapOf) return bitmapOf(source, width, height).catch(() => Promise.reject(new Error(FROZEN)));
  Object.assign(canvas, { width, height });
  canvas.getContext("2d").drawImage(source, 0, 0, canvas.width, canvas.height);
  // Not toBlob, which Chromium runs only when the page is idle: on a busy one that can take a second.
  const text = atob(canvas.toDataURL("image/jpeg", 0.85).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index += 1) bytes[index] = text.charCodeAt(index);
  return new Blob([bytes], { type: "image/jpeg" });
}
