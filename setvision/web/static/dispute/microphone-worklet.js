// Runs on the audio thread: averages the microphone down to the replays' rate, and posts it in timed pieces.
//
// When this thread stalls, the browser queues the microphone's samples and never catches up, so the time at which one
// comes says little. They are timed by their count, from the moment when the queue was shortest. A queue that has grown
// may also overflow, so the page is then asked for a fresh one.

const STALE_MS = 40;

registerProcessor("microphone", class extends AudioWorkletProcessor {
  constructor({ processorOptions: { rate, pieceSeconds } }) {
    super();
    Object.assign(this, { rate, pieceSeconds, piece: new Int16Array(rate * pieceSeconds), filled: 0, sum: 0, count: 0, phase: 0 });
    this.port.onmessage = () => this.startAfresh();
    this.startAfresh();
  }

  // A lag is the time of day less the audio clock, in milliseconds.
  startAfresh() {
    Object.assign(this, { leastLag: Infinity, pieceLag: Infinity, asked: false });
  }

  process([[input]]) {
    if (!input) return true;
    this.pieceLag = Math.min(this.pieceLag, Date.now() - 1000 * (currentTime + input.length / sampleRate));
    this.leastLag = Math.min(this.leastLag, this.pieceLag);
    input.forEach((value, index) => {
      this.sum += value;
      this.count += 1;
      this.phase += this.rate;
      if (this.phase < sampleRate) return;
      // A headset's rate may be below ours, and then one value fills several samples.
      for (; this.phase >= sampleRate; this.phase -= sampleRate) this.add(this.sum / this.count, currentTime + index / sampleRate);
      this.sum = this.count = 0;
    });
    return true;
  }

  add(value, time) {
    this.piece[this.filled++] = 32767 * Math.max(-1, Math.min(1, value));
    if (this.filled < this.piece.length) return;
    const stale = !this.asked && this.pieceLag - this.leastLag > STALE_MS;
    this.port.postMessage({ samples: this.piece, began: this.leastLag + 1000 * (time - this.pieceSeconds), stale });
    Object.assign(this, { filled: 0, pieceLag: Infinity, asked: this.asked || stale });
  }
});
