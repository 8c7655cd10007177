// This device's camera. One frame is in flight at a time, so a slow network lowers the rate and builds no queue.

import { sleep } from "./dom.js";

const LONG_SIDE = 1280;
const SHORTEST_GAP_MS = 50;
const REASONS = {
  NotAllowedError: "The camera is blocked. Allow it for this page in the browser's settings.",
  NotFoundError: "This device has no camera. Use a phone.",
  NotReadableError: "The camera is in use. Close other apps that use it.",
};

let awake = null;
async function holdWakeLock() {
  if (awake?.wanted && document.visibilityState === "visible") awake.lock = await navigator.wakeLock?.request("screen").catch(() => null);
}
document.addEventListener("visibilitychange", holdWakeLock);

export function keepAwake(wanted) {
  awake?.lock?.release();
  awake = { wanted };
  holdWakeLock();
}

export class Camera {
  constructor(video, send, onTrouble) {
    Object.assign(this, { video, send, onTrouble, stream: null });
  }

  async start() {
    if (!navigator.mediaDevices) throw new Error('The camera needs a secure page. Start the server with "--lan".');
    const video = { facingMode: { ideal: "environment" }, width: { ideal: 1280 }, height: { ideal: 720 } };
    const stream = await navigator.mediaDevices.getUserMedia({ video }).catch((error) => {
      throw new Error(REASONS[error.name] ?? "The camera would not start. Reload the page.");
    });
    this.stop();
    this.stream = this.video.srcObject = stream;
    keepAwake(true);
    this.pump(stream);
  }

  stop() {
    if (this.stream) keepAwake(false);
    this.stream?.getTracks().forEach((track) => track.stop());
    this.stream = this.video.srcObject = null;
  }

  async pump(stream) {
    const canvas = document.createElement("canvas");
    while (this.stream === stream) {
      const gap = sleep(SHORTEST_GAP_MS);
      try {
        const [track] = stream.getVideoTracks();
        if (track.readyState === "ended" || track.muted) throw new Error("The camera has stopped. Start it again.");
        if (this.video.videoWidth && !document.hidden) await this.send(await this.grab(canvas));
      } catch (error) {
        this.onTrouble(error.message);
        await sleep(500);
      }
      await gap;
    }
  }

  grab(canvas) {
    const scale = Math.min(1, LONG_SIDE / Math.max(this.video.videoWidth, this.video.videoHeight));
    canvas.width = this.video.videoWidth * scale;
    canvas.height = this.video.videoHeight * scale;
    canvas.getContext("2d").drawImage(this.video, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.85));
  }
}
