// Where the game's picture comes from: this device's camera, or the server, when the computer or another device films.

import { request } from "./api.js";
import { Camera } from "./camera.js";
import { html, sleep } from "./dom.js";
import { serverTime } from "./game/clock.js";
import { remembered } from "./game/memory.js";
import { state, update } from "./game/state.js";

const FRAME_SECONDS = 3;
const FRESH_MS = 1000;
const PREVIEW_MS = 200;
const TAKEN_OVER = 409;

const wasFilming = remembered("filming");
const device = Math.random().toString(36).slice(2);
let expiry = null;
let claim = null; // Until the server has been told that this device films, it would refuse its frames.

export const video = html("video", { playsinline: "", hidden: "" });

// Marks over a moving picture mislead once they are old.
function show(sight) {
  clearTimeout(expiry);
  update({ sight, fresh: true, trouble: null });
  expiry = setTimeout(() => update({ fresh: false }), FRESH_MS);
}

async function send(jpeg, takenAt) {
  try {
    await claim;
    const sight = await request(`/page/frame?${new URLSearchParams({ device, at: serverTime(takenAt) ?? "" })}`, jpeg, FRAME_SECONDS);
    if (camera.stream) show(sight);
  } catch (error) {
    if (error.status !== TAKEN_OVER) throw error;
    stopHere();
  }
}

const camera = new Camera(video, send, (trouble) => update({ trouble }));

function stopHere() {
  camera.stop();
  wasFilming.set(false);
  update({ filmsHere: false, sight: null, trouble: null });
}

export async function filmHere() {
  stopHere(); // A camera that is stuck is opened afresh.
  await camera.start();
  if (!camera.stream) return;
  wasFilming.set(true);
  update({ filmsHere: true });
  const asking = request("/page/camera", { on: false, device }, FRAME_SECONDS);
  claim = asking.catch(() => {});
  await asking;
}

export async function filmWithComputer() {
  await request("/page/camera", { on: true });
  stopHere();
}

export async function stopFilming() {
  stopHere();
  await request("/page/camera", { on: false });
}

// After a reload, filming goes on by itself.
export const resumeFilming = () => wasFilming.value && filmHere();

export async function followOtherCamera() {
  for (;;) {
    const pause = sleep(PREVIEW_MS);
    if (state.open && !document.hidden && !state.filmsHere && state.board?.camera) {
      const sight = await request("/page/camera-view", undefined, FRAME_SECONDS).catch(() => null);
      if (sight?.picture && !state.filmsHere) show(sight);
    }
    await pause;
  }
}
