// Sends what the microphone hears, stamped on the server's clock as frames are, so that a slow link cannot shift it.

import { request } from "../api.js";
import { useSound } from "../device.js";
import { serverTime } from "../game/clock.js";

const RATE = 16000;
const PIECE_SECONDS = 0.25;
const PIECES_WAITING = 16;
const SEAM_SECONDS = 0.02; // A piece this near the last one's end is joined to it, or every seam would click.
const REASONS = {
  NotAllowedError: "The microphone is blocked. Allow it for this page in the browser's settings.",
  NotFoundError: "This device has no microphone. Replays work without sound.",
  NotReadableError: "The microphone is in use. Close other apps that use it.",
};

export class Microphone {
  // The context is made here because Safari starts one only during a tap.
  constructor() {
    if (!navigator.mediaDevices || !window.AudioWorkletNode) throw new Error("This browser cannot record sound here. Replays work without it.");
    Object.assign(this, { context: new AudioContext(), stream: null, stopped: false, waiting: [], sending: false, end: null });
  }

  async start() {
    try {
      // The filters for calls would delay a shout and flatten it.
      const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
      useSound({ records: true });
      this.stream = await navigator.mediaDevices.getUserMedia({ audio });
      if (this.stopped) return this.stop();
      await this.context.audioWorklet.addModule(new URL("microphone-worklet.js", import.meta.url));
      this.node = new AudioWorkletNode(this.context, "microphone",
        { channelCount: 1, channelCountMode: "explicit", processorOptions: { rate: RATE, pieceSeconds: PIECE_SECONDS } });
      this.node.port.onmessage = ({ data }) => this.heard(data);
      this.plugIn();
      this.node.connect(this.context.destination); // It puts out silence. Safari runs no node that leads nowhere.
      this.context.resume().catch(() => {});
    } catch (error) {
      const calledOff = this.stopped;
      this.stop();
      if (!calledOff) throw new Error(REASONS[error.name] ?? "The microphone would not start. Replays work without sound.");
    }
  }

  // Each source has its own queue of samples.
  plugIn() {
    this.source?.disconnect();
    this.source = this.context.createMediaStreamSource(this.stream);
    this.source.connect(this.node);
    this.node.port.postMessage("afresh");
  }

  stop() {
    if (!this.stopped) {
      this.context.close();
      useSound({ records: false });
    }
    Object.assign(this, { stopped: true, waiting: [] });
    this.stream?.getTracks().forEach((track) => track.stop());
  }

  get track() {
    return this.stream?.getAudioTracks()[0];
  }

  // A call or a screen lock interrupts it.
  get hears() {
    return this.track?.readyState === "live" && !this.track.muted && this.context.state === "running";
  }

  heard({ samples, began, stale }) {
    if (this.stopped) return;
    if (stale) this.plugIn();
    const latency = this.track.getSettings().latency ?? 0;
    const stamped = serverTime(performance.now() - (Date.now() - began) - 1000 * latency);
    if (stamped === null) return;
    const follows = this.end !== null && Math.abs(stamped - this.end) < SEAM_SECONDS;
    const time = follows ? this.end : stamped;
    this.end = time + PIECE_SECONDS;
    this.waiting = [...this.waiting.slice(1 - PIECES_WAITING), { time, samples, follows }];
    this.send();
  }

  // One request at a time, with all that has gathered meanwhile.
  async send() {
    if (this.sending) return;
    this.sending = true;
    while (this.waiting.length) {
      const seam = this.waiting.findIndex((piece, index) => index > 0 && !piece.follows);
      const run = this.waiting.splice(0, seam < 0 ? PIECES_WAITING : seam);
      // The board says when the link is down, and a lost piece is a gap in the waveform.
      await request(`/page/sound?time=${run[0].time}`, new Blob(run.map((piece) => piece.samples)), 5).catch(() => {});
    }
    this.sending = false;
  }
}
