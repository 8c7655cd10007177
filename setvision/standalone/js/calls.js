// The page's end of the worker.

/** @type {Worker | null} */
let worker = null;
let lastId = 0;
/** @type {Map<number, { resolve: (answer: any) => void, reject: (error: Error) => void }>} */
const waiting = new Map();

/** @param {Record<string, (about: any) => void>} listeners For the worker's news, by its name. */
export function openWorker(listeners) {
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onerror = ({ message }) => listeners.crash(message);
  worker.onmessage = ({ data: { id, answer, error, news, about } }) => {
    if (news) return listeners[news](about);
    const caller = waiting.get(id);
    waiting.delete(id);
    return error ? caller?.reject(new Error(error)) : caller?.resolve(answer);
  };
}

/** Calls that are waiting, and later ones, are never answered. */
export const closeWorker = () => worker?.terminate();

/**
 * Call one of worker.js's functions. A bitmap is handed over, not copied.
 * @param {string} name
 * @param {unknown[]} given
 * @returns {Promise<any>}
 */
export function call(name, ...given) {
  return new Promise((resolve, reject) => {
    waiting.set((lastId += 1), { resolve, reject });
    worker?.postMessage({ id: lastId, name, given }, given.filter((each) => each instanceof ImageBitmap));
  });
}
