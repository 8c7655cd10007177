// Save or share a file that a route makes.

import { button, html, reporting } from "./dom.js";
import { send } from "./place.js";

const DOWNLOAD_MS = 60_000;

/**
 * @param {string} path
 * @param {string} name
 */
export async function fileAt(path, name) {
  const response = await send(path).catch(() => null);
  if (!response?.ok) throw new Error((await response?.json())?.error ?? "The file could not be made. Try again.");
  const content = await response.blob();
  return new File([content], name, { type: content.type.split(";")[0] });
}

/** @param {File} file */
export function save(file) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/**
 * Save, and Share where the device can. The file is fetched at once, since Safari shares only straight after a tap.
 * @param {string} path
 * @param {string} name
 * @returns {HTMLElement}
 */
export function savingButtons(path, name) {
  const making = fileAt(path, name);
  const row = html("div", { class: "row" }, button("Save", reporting(async () => save(await making))));
  making.then((file) => {
    const share = () => navigator.share({ files: [file] }).catch((error) => error.name === "AbortError" || save(file));
    if (navigator.canShare?.({ files: [file] })) row.append(button("Share", share));
  }, () => (row.hidden = true));
  return row;
}
