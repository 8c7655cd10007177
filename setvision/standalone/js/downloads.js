// Bring a version's files onto the device. Each is small and checked, so a dropped connection loses only that one.

/** @typedef {{ path: string, bytes: number, integrity?: string, pack?: string }} SiteFile */

const AT_ONCE = 4;
const RETRY_MS = 1500;
const FIRST_PATIENCE_MS = 20_000;
const MOST_BAD_COPIES = 3;

/** The host answers, but without this version's files. */
export class Gone extends Error {}

/** @type {(content: Blob) => Promise<string>} */
const integrityOf = async (content) =>
  `sha256-${btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", await content.arrayBuffer()))))}`;

/**
 * @param {SiteFile} file
 * @param {() => void} onStall
 */
async function fetchWhole({ path, integrity }, onStall) {
  for (let patience = FIRST_PATIENCE_MS, badCopies = 0, cache = /** @type {RequestCache} */ ("default"); ; cache = "reload") {
    const stopper = new AbortController();
    const timer = setTimeout(() => stopper.abort(), patience);
    try {
      const response = await fetch(path, { signal: stopper.signal, cache });
      const content = await response.blob();
      if (response.ok && (!integrity || integrity === await integrityOf(content))) return content;
      if (response.status < 500) badCopies += 1;
    } catch {
      if (stopper.signal.aborted) patience *= 2; // The link may be slow and not dead.
    } finally {
      clearTimeout(timer);
    }
    if (badCopies >= MOST_BAD_COPIES) throw new Gone(path);
    onStall();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/**
 * The packs, and whether all is kept for use offline. `onProgress` hears only of files that were not kept already.
 * @param {SiteFile[]} files
 * @param {string} cacheName
 * @param {(bytes: number, isStalled: boolean) => void} onProgress
 */
export async function download(files, cacheName, onProgress) {
  const cache = await self.caches?.open(cacheName).catch(() => null);
  /** @type {(Blob | undefined)[]} */
  const contents = await Promise.all(files.map(({ path }) => cache?.match(path).then((found) => found?.blob()).catch(() => undefined)));
  const missing = [...files.keys()].filter((index) => !contents[index]);
  let bytes = files.reduce((sum, file, index) => sum + (missing.includes(index) ? 0 : file.bytes), 0);
  let isKept = Boolean(cache);

  async function lane() {
    for (let index; (index = missing.shift()) !== undefined;) {
      onProgress(bytes, false);
      const content = (contents[index] = await fetchWhole(files[index], () => onProgress(bytes, true)));
      await cache?.put(files[index].path, new Response(content)).catch(() => (isKept = false));
      bytes += files[index].bytes;
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, lane));

  /** @type {import("./python.js").Packs} */
  const packs = {};
  files.forEach(({ pack }, index) => pack && (packs[pack] = new Blob([packs[pack] ?? "", contents[index] ?? ""])));
  return { packs, isKept };
}
