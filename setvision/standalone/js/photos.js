// The browser decodes a photo, since Python has no decoders here. Its limits are checked first.

const MOST_MEGAPIXELS = 64;
const MOST_MB = 64;
const DAMAGED = "it is damaged or cut short. Copy it again, or take a new photo";

/** @type {(cause: string) => Error} */
const refusal = (cause) => new Error(`Cannot read the photo: ${cause}.`);

/**
 * Some browsers show as much of a JPEG as there is, and half a table would give a wrong answer.
 * @param {Uint8Array} jpeg
 */
function isCutShort(jpeg) {
  let at = 2;
  while (jpeg[at] === 0xff && jpeg[at + 1] !== 0xda) at += 2 + 256 * jpeg[at + 2] + jpeg[at + 3]; // Past any thumbnail.
  do at = jpeg.indexOf(0xff, at) + 1;
  while (at > 0 && jpeg[at] !== 0xd9);
  return at === 0;
}

/**
 * The photo, upright. Null for what is no picture at all, of which Python says more.
 * @param {Blob} file
 * @returns {Promise<ImageBitmap | null>}
 */
export async function decodePhoto(file) {
  if (file.size > MOST_MB << 20) throw refusal(`it is over the limit of ${MOST_MB} MB. Use a smaller copy`);
  const header = String.fromCharCode(...new Uint8Array(await file.slice(0, 12).arrayBuffer()));
  if (header.startsWith("\xff\xd8") && isCutShort(new Uint8Array(await file.arrayBuffer()))) throw refusal(DAMAGED);
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  const opens = await new Promise((resolve) => Object.assign(image, { onload: () => resolve(true), onerror: () => resolve(false) }));
  URL.revokeObjectURL(image.src);
  if (!opens) {
    if (/^(II[*+]|MM.[*+]|....ftyp(hei|hev|m[is]f1|avi))/s.test(header)) throw refusal("this browser cannot open that kind. Use a JPEG or a PNG");
    return null;
  }
  if (image.naturalWidth * image.naturalHeight > MOST_MEGAPIXELS * 1e6) {
    throw refusal(`it is over the limit of ${MOST_MEGAPIXELS} megapixels. Use a smaller copy`);
  }
  return createImageBitmap(file).catch(() => null);
}
