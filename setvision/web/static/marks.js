// Whether each card carries a mark for its colour. The marks are always drawn, and the style sheet shows them.

import { store, stored } from "./choices.js";

/** @type {boolean} */
let isOn = Boolean(stored("colour marks"));

export const hasMarks = () => isOn;

/** @param {Document | null} page */
const markIn = (page) => page?.documentElement?.classList.toggle("colour-marks", isOn);

/** @param {boolean} wanted */
export function setMarks(wanted) {
  store("colour marks", (isOn = wanted));
  markIn(document);
  for (const frame of document.querySelectorAll("iframe")) markIn(frame.contentDocument);
}

/**
 * A report or the history, in this frame, takes the page's choice.
 * @param {HTMLIFrameElement} frame
 */
export function followMarks(frame) {
  frame.addEventListener("load", () => markIn(frame.contentDocument));
}

markIn(document);
