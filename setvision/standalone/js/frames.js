// A frame of the camera, for the worker.

/** @type {ImageData | undefined} It is used again, or a dozen would wait to be collected. */
let pixels;

/**
 * Chromium without a GPU caches every frame that it draws from a video, up to 512 MB. A copied frame is not drawn.
 * Null where the copy would differ from the video's picture: it is neither turned nor scaled.
 * @param {HTMLVideoElement} video
 * @param {number} width
 * @param {number} height
 */
async function copyOf(video, width, height) {
  const frame = /** @type {VideoFrame & { rotation?: number, flip?: boolean }} */ (new VideoFrame(video));
  try {
    const isAsShown = frame.rotation === 0 && !frame.flip && frame.visibleRect?.width === width;
    if (!isAsShown || frame.allocationSize({ format: "RGBA" }) !== 4 * width * height) return null;
    if (pixels?.width !== width || pixels.height !== height) pixels = new ImageData(width, height);
    await frame.copyTo(pixels.data, { format: "RGBA" });
    return pixels;
  } finally {
    frame.close();
  }
}

/** @type {(video: HTMLVideoElement, width: number, height: number) => Promise<ImageBitmap>} */
export async function bitmapOf(video, width, height) {
  const copy = await copyOf(video, width, height).catch(() => null);
  return createImageBitmap(copy ?? video, copy || width === video.videoWidth ? {} : { resizeWidth: width, resizeHeight: height });
}
