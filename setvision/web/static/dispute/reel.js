// A replay's pictures. They come small at first, and spread over the whole replay, so that a slow link can scrub early.

import { request } from "../api.js";
import { sleep } from "../dom.js";

const BATCH = 6;
const STRIDES = [16, 8, 4, 2, 1];
const NEAR = 3;
const SHARP_KEPT = 12;
const RETRY_MS = 1000;

const decoded = (source) => new Promise((resolve) => {
  const image = Object.assign(new Image(), { onload: () => resolve(image), onerror: () => resolve(null), src: source });
});

export class Reel {
  // `onChange` hears of each new picture, and `onTrouble` of a failure, with null once it has passed.
  constructor(replay, onChange, onTrouble) {
    Object.assign(this, { replay, onChange, onTrouble, small: new Map(), sharp: new Map(), resting: replay.deciding, closed: false });
    const indices = replay.frames.map((_, index) => index);
    const near = indices.filter((index) => Math.abs(index - replay.deciding) < NEAR);
    this.order = [...new Set([...near, ...STRIDES.flatMap((stride) => indices.filter((index) => index % stride === 0))])];
  }

  // The share of the frames that are here.
  get progress() {
    return this.small.size / this.order.length;
  }

  // The frame that the player rests on, or null. It is fetched next, and sharp.
  restOn(index) {
    this.resting = index;
    this.load();
  }

  // The picture nearest to this frame, with the index that it really has.
  nearest(index) {
    for (let away = 0; away < this.order.length; away++) {
      for (const each of [index - away, index + away]) {
        const image = this.sharp.get(each) ?? this.small.get(each);
        if (image) return { index: each, image, sharp: image === this.sharp.get(each) };
      }
    }
    return null;
  }

  async load() {
    if (this.loading) return;
    this.loading = true;
    while (!this.closed) {
      const sharp = this.resting !== null && !this.sharp.has(this.resting);
      const indices = sharp ? [this.resting] : this.order.filter((index) => !this.small.has(index)).slice(0, BATCH);
      if (!indices.length) break;
      try {
        await this.fetch(indices, sharp);
        this.onTrouble(null);
        this.onChange();
      } catch (error) {
        this.onTrouble(error.message);
        if (error.status) break;
        await sleep(RETRY_MS);
      }
    }
    this.loading = false;
  }

  async fetch(indices, sharp) {
    const { pictures } = await request("/page/replay-frames", { game: this.replay.game, call: this.replay.call, indices, sharp });
    const images = await Promise.all(pictures.map(decoded));
    indices.forEach((index, place) => (sharp ? this.sharp : this.small).set(index, images[place]));
    if (this.sharp.size > SHARP_KEPT) this.sharp.delete(this.sharp.keys().next().value);
  }
}
