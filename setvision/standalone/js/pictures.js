// How pictures are coded. The browser decodes what comes from outside, before Python is asked. Its coders only
// promise their answers, so the JPEGs that Python makes and reads in passing go through libjpeg-turbo.

import { arrayAt } from "./memory.js";

const HALF_COLOUR = 2; // TurboJPEG's 4:2:0.

/**
 * @param {any} turbo
 * @param {WebAssembly.Memory} memory
 */
export function bindPictures(turbo, memory) {
  const [encoder, decoder] = [new turbo.JPEGEncoder(), new turbo.JPEGDecoder()];
  encoder.setProgressive(false);
  encoder.setSubSampling(HALF_COLOUR);
  /** @type {OffscreenCanvasRenderingContext2D | null} */
  let pen = null;

  return {
    /**
     * Fill an RGBA array with the bitmap, at the array's size.
     * @param {ImageBitmap} bitmap
     * @param {number} id
     */
    draw(bitmap, id) {
      const { bytes, shape: [height, width] } = arrayAt(memory, id);
      pen ??= /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(0, 0).getContext("2d", { willReadFrequently: true }));
      if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
      Object.assign(pen, { fillStyle: "grey", imageSmoothingQuality: "high" });
      pen.fillRect(0, 0, width, height);
      pen.drawImage(bitmap, 0, 0, width, height);
      bytes.set(new Uint8Array(pen.getImageData(0, 0, width, height).data.buffer));
    },

    /**
     * @param {number} id Of RGB pixels.
     * @param {number} quality
     * @returns {Uint8Array} Until the next call.
     */
    encode(id, quality) {
      const { bytes, shape: [height, width] } = arrayAt(memory, id);
      encoder.getDecodedBuffer({ width, height, bitsPerSample: 8, componentCount: 3, isSigned: false }).set(bytes);
      encoder.setQuality(quality);
      encoder.encode();
      return encoder.getEncodedBuffer();
    },

    /**
     * @param {number} id Of a JPEG's bytes.
     * @returns {{ width: number, height: number, componentCount: number, pixels: Uint8Array }} Until the next call.
     */
    decode(id) {
      const { bytes } = arrayAt(memory, id);
      decoder.getEncodedBuffer(bytes.length).set(bytes);
      decoder.decode();
      return { ...decoder.getFrameInfo(), pixels: decoder.getDecodedBuffer() };
    },
  };
}
