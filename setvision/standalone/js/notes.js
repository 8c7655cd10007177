// What set-up says about this device: whether it is quick enough, and whether it will keep the games.

import { call } from "./calls.js";

const SLOWEST_FRAME_MS = 200; // The referee is measured down to five frames a second.
const FRAMES_JUDGED = 9;
const STALL_MS = 2000; // A take fits into it.
const STALL_TOLD_MS = 40_000; // The whole table is read again sooner than this.
const TOO_SLOW = "This device is too slow to referee well, and may miss takes. Close other apps and turn off power saving, or use a newer one.";
const STALLS = "This table takes seconds to read, so takes may be missed. Play on a plain cloth.";
const MAY_BE_CLEARED = "This browser may clear your stored games. Add setvision to the home screen to keep them.";

/** @type {(text: string, className: string) => HTMLElement} */
const note = (textContent, className) => Object.assign(document.createElement("p"), { textContent, className, hidden: true });
const [slow, stalls, unkept] = [note(TOO_SLOW, "note unsure"), note(STALLS, "note unsure"), note(MAY_BE_CLEARED, "quiet")];
for (const warning of [slow, stalls]) warning.setAttribute("role", "alert");

export const deviceNotes = Object.assign(document.createElement("div"), { id: "device-notes" });
deviceNotes.append(slow, stalls, unkept);

/** @type {number[]} */
let recent = [];
let failedTrial = false;
let stalledAt = -Infinity;

function judge() {
  const median = [...recent].sort((a, b) => a - b)[FRAMES_JUDGED >> 1];
  slow.hidden = !(failedTrial || (recent.length === FRAMES_JUDGED && median > SLOWEST_FRAME_MS));
  stalls.hidden = !slow.hidden || performance.now() - stalledAt > STALL_TOLD_MS;
}

/** @param {number} milliseconds */
export function timeFrame(milliseconds) {
  recent = [...recent.slice(1 - FRAMES_JUDGED), milliseconds];
  if (milliseconds > STALL_MS) stalledAt = performance.now();
  judge();
}

// A still table costs little, so the camera's own frames cannot show how a game will go. A trial that fails is
// run again, since the device may only have been busy.
async function tryDevice() {
  failedTrial = 1000 * await call("timeFrames") > SLOWEST_FRAME_MS;
  judge();
  if (failedTrial) setTimeout(() => whenInView(tryDevice), 10_000);
}

/** @param {() => void} act */
function whenInView(act) {
  const observer = new IntersectionObserver((seen) => {
    if (!seen.some(({ isIntersecting }) => isIntersecting)) return;
    observer.disconnect();
    act();
  });
  observer.observe(deviceNotes);
}

whenInView(async () => {
  tryDevice();
  unkept.hidden = Boolean(await navigator.storage?.persist?.().catch(() => false));
});
