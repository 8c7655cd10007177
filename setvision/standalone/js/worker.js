// The Web Worker that stands where the server does. Each message is a call, and gets one answer.

import { Disk } from "./disk.js";
import { startPython } from "./python.js";

const DATA = "/data";
const PIECE_BYTES = 1 << 20;

/** @type {any} */
let python;
/** @type {any} */
let bridge;
/** @type {Disk} */
let disk;

/**
 * A body's size, and its bytes. Those of a file are read only as Python asks for them.
 * @param {string | Blob | ImageBitmap} body
 * @returns {[number, Iterable<Uint8Array>]}
 */
function piecesOf(body) {
  if (!(body instanceof Blob)) {
    const bytes = new TextEncoder().encode(typeof body === "string" ? body : "");
    return [bytes.length, [bytes]];
  }
  return [body.size, (function* () {
    for (let at = 0; at < body.size; at += PIECE_BYTES) yield new Uint8Array(new FileReaderSync().readAsArrayBuffer(body.slice(at, at + PIECE_BYTES)));
  })()];
}

const calls = {
  /** @type {(packs: import("./python.js").Packs, database: string) => Promise<void>} */
  async start(packs, database) {
    python = await startPython(packs, { SETVISION_DATA: DATA });
    Object.assign(self, { python }); // For the console, the tests and the benchmark.
    python._api.on_fatal = (/** @type {unknown} */ error) => postMessage({ news: "crash", about: String(error) });
    disk = new Disk(database, (trouble) => postMessage({ news: "storage", about: trouble }));
    await disk.mount(python.FS, DATA);
    bridge = python.pyimport("setvision.standalone.bridge").Bridge();
  },

  /**
   * @param {{ method: string, path: string, accept: string, isFrame: boolean }} request
   * @param {string | Blob | ImageBitmap} body
   */
  async ask(request, body) {
    const bitmap = body instanceof ImageBitmap ? body : undefined;
    const [size, pieces] = piecesOf(body);
    /** @type {{ status?: number, headers?: string[][], parts: BlobPart[] }} */
    const answer = { parts: [] };
    try {
      await bridge.ask({ ...request, size }, pieces, bitmap, {
        begin: (/** @type {number} */ status, /** @type {string[][]} */ headers) => void Object.assign(answer, { status, headers }),
        add: (/** @type {Uint8Array<ArrayBuffer>} */ part) => void answer.parts.push(answer.parts.length ? new Blob([part]) : part),
      });
      if (!request.isFrame) await disk.saving; // Nothing is announced before it is stored. A frame's answer announces nothing.
      return answer;
    } finally {
      bitmap?.close();
    }
  },

  timeFrames: () => python.pyimport("setvision.standalone.trial").seconds_a_frame(),
};

self.onmessage = async (/** @type {MessageEvent<{ id: number, name: keyof typeof calls, given: any[] }>} */ { data }) => {
  try {
    postMessage({ id: data.id, answer: await /** @type {Function} */ (calls[data.name])(...data.given) });
  } catch (error) {
    console.error(error);
    postMessage({ id: data.id, error: String(error) });
  }
};
