// The wake lock and sound. A screen lock takes both away, and Safari gives them back only on a tap.

const reasonsToWake = new Set();
let lock = null;
let asking = false;
let context = null;

async function settleLock() {
  if (!reasonsToWake.size) return lock?.released === false && lock.release();
  if (asking || lock?.released === false || document.hidden) return;
  asking = true;
  lock = await navigator.wakeLock?.request("screen").catch(() => null);
  asking = false;
  if (!reasonsToWake.size) lock?.release();
}

// The screen stays on while any reason wants it.
export function keepAwake(wanted, reason = "page") {
  reasonsToWake[wanted ? "add" : "delete"](reason);
  settleLock();
}

function resumeSound() {
  if (context && context.state !== "running") context.resume().catch(() => {});
}

// An iPhone on silent mutes Web Audio unless the page says that it plays. That can stop other apps' music, so it is
// said only once there is something to hear. Saying so with the microphone on would cut the microphone off.
export function useSound({ records = navigator.audioSession?.type === "play-and-record" } = {}) {
  if (navigator.audioSession) navigator.audioSession.type = records ? "play-and-record" : "playback";
}

// The page's one AudioContext. Ask for it early: the next tap starts it, and starts it again after a screen lock.
export function audioContext() {
  context ??= new (window.AudioContext ?? window.webkitAudioContext)();
  resumeSound();
  return context;
}

for (const name of ["visibilitychange", "pointerup", "click", "keydown"]) {
  document.addEventListener(name, () => {
    settleLock();
    resumeSound();
  }, true);
}
