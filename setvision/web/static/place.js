// Where the routes are: on the computer that serves this page. `setvision site` puts standalone/js/place.js in this
// file's stead, so no other file may fetch, frame or link to a route by itself.

/** @type {boolean} Whether this device does everything by itself, with no computer. */
export const alone = false;

/** @type {HTMLElement | null} What set-up must say about a device that is alone. */
export const deviceNotes = null;

/** @type {((video: HTMLVideoElement, width: number, height: number) => Promise<ImageBitmap>) | null} Its frames. */
export const bitmapOf = null;

/**
 * As `fetch`. Only a device that is alone sends a frame as a bitmap.
 * @param {string} path
 * @param {Omit<RequestInit, "body"> & { body?: BodyInit | ImageBitmap }} [options]
 */
export const send = (path, options) => fetch(path, /** @type {RequestInit} */ (options));

/**
 * Show a route's page in a frame that is in the document, adding nothing to the browser's history.
 * @param {HTMLIFrameElement} frame
 * @param {string} path
 */
export const showPage = async (frame, path) => frame.contentWindow?.location.replace(path);
