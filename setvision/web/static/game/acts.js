// The host's actions. They go one at a time and in order, so a slow link cannot let an older one undo a newer.

import { request } from "../api.js";
import { byId, showProblem } from "../dom.js";

const ACT_SECONDS = 8;
const DOUBLE_TAP_MS = 450;
const FINGER_PIXELS = 30;
const REFUSAL_MS = 8000;

let queue = Promise.resolve();
const waiting = new Map();
let lastTap = null;
let refusalTimer = null;

// Resolves to whether it was done. Why it was not shows for a while, and then goes, since the game moves on.
export async function attempt(path, fields, seconds) {
  clearTimeout(refusalTimer);
  try {
    await request(path, fields, seconds);
    showProblem(null);
    return true;
  } catch ({ message }) {
    showProblem(message);
    refusalTimer = setTimeout(() => byId("problem").textContent === message && showProblem(null), REFUSAL_MS);
    return false;
  }
}

// The same action asked for again before its answer is done once, unless it `repeats`.
export function act(fields, { repeats = false } = {}) {
  const key = JSON.stringify(fields);
  if (waiting.has(key) && !repeats) return waiting.get(key);
  if (lastTap && !repeats) lastTap.acted = true;
  queue = queue.then(() => attempt("/page/act", fields, ACT_SECONDS)).finally(() => waiting.delete(key));
  waiting.set(key, queue);
  return queue;
}

// An action often brings another button under the finger. The second half of a double tap must not press that.
export function ignoreDoubleTaps(element) {
  element.addEventListener("click", (event) => {
    if (!event.detail || !event.target.closest("button")) return;
    const tap = { time: event.timeStamp, x: event.clientX, y: event.clientY };
    if (lastTap?.acted && tap.time - lastTap.time < DOUBLE_TAP_MS && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < FINGER_PIXELS) {
      event.stopPropagation();
      event.preventDefault();
    } else {
      lastTap = tap;
    }
  }, { capture: true });
}
