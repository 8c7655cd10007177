// Runs on the audio thread: averages the microphone down to the replays' rate, and posts it in pieces.

registerProcessor("microphone", class extends AudioWorkletProcessor {
  constructor({ processorOptions: { rate, pieceSeconds } }) {
    super();
    Object.assign(this, { rate, piece: new Int16Array(rate * pieceSeconds), filled: 0, sum: 0, count: 0, phase: 0 });
  }

  process([[input]]) {
    input?.forEach((value, index) => {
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
    this.port.postMessage({ samples: this.piece, end: time });
    this.filled = 0;
  }
});
