// What web/static/place.js becomes in a site: the routes are in this page's own worker.

import { call } from "./calls.js";
import { bitmapOf } from "./frames.js";
import { deviceNotes, timeFrame } from "./notes.js";
import { decodePhoto } from "./photos.js";

export const alone = true;
export { bitmapOf, deviceNotes };

const TAKE_A_PHOTO = ["/page/photo", "/api/find"];
const LONGEST_YIELD_MS = 300;

/** @type {Set<Promise<unknown>>} */
const taps = new Set();

/** A frame blocks the worker, so it lets what a person asked for go first, though not for long. */
const afterTaps = () => taps.size && Promise.race([Promise.allSettled(taps), new Promise((resolve) => setTimeout(resolve, LONGEST_YIELD_MS))]);

/**
 * @param {string} path
 * @param {BodyInit | ImageBitmap | undefined} body
 */
async function asSent(path, body) {
  if (body instanceof ImageBitmap || typeof body === "string" || !body) return body ?? "";
  const file = body instanceof Blob ? body : await new Response(body).blob();
  return (TAKE_A_PHOTO.includes(path.split("?")[0]) && await decodePhoto(file)) || file;
}

/** @type {typeof import("../../web/static/place.js").send} */
export async function send(path, { method = "GET", body, headers, signal } = {}) {
  const isFrame = body instanceof ImageBitmap;
  const request = { method, path, accept: new Headers(headers).get("Accept") ?? "*/*", isFrame };
  let sent;
  try {
    sent = await asSent(path, body);
  } catch (error) {
    return new Response(JSON.stringify({ error: /** @type {Error} */ (error).message }), { status: 400 });
  }
  if (isFrame) await afterTaps();
  const [began, asking] = [performance.now(), call("ask", request, sent)];
  if (method !== "GET" && !isFrame) {
    taps.add(asking);
    asking.catch(() => {}).then(() => taps.delete(asking));
  }
  const { status, headers: answered, parts } = await asking;
  if (isFrame) timeFrame(performance.now() - began);
  signal?.throwIfAborted();
  return new Response(parts.length === 1 ? parts[0] : new Blob(parts), { status, headers: answered });
}

/** @type {WeakMap<HTMLIFrameElement, string>} */
const shown = new WeakMap();

/** @type {typeof import("../../web/static/place.js").showPage} */
export async function showPage(frame, path) {
  const page = await (await send(path, { headers: { Accept: "text/html" } })).blob();
  URL.revokeObjectURL(shown.get(frame) ?? "");
  shown.set(frame, URL.createObjectURL(page));
  frame.contentWindow?.location.replace(shown.get(frame) ?? "");
}
