// The Live job: the overlay and the advice of `watch`, over this device's camera.

import { request } from "./api.js";
import { Camera } from "./camera.js";
import { button, byId, redraw, reporting } from "./dom.js";
import { REVEALS, drawOverlay } from "./overlay.js";

const viewer = Math.random().toString(36).slice(2);
const stage = byId("live-stage");
let reveal = REVEALS.length - 1;

function show(view, status, summary) {
  drawOverlay(stage.querySelector("svg"), view, { sets: view.sets });
  if (byId("live-status").textContent !== status) byId("live-status").textContent = status;
  byId("live-summary").textContent = summary;
}

const clear = (status) => show({ width: 1, height: 1, cards: [] }, status, "");

const camera = new Camera(stage.querySelector("video"), async (frame) => {
  const view = await request(`/page/live?viewer=${viewer}${reveal < REVEALS.length - 1 ? `&hint=${reveal}` : ""}`, frame, 5);
  if (camera.stream) show(view, view.status, view.summary);
}, clear);

function drawControls() {
  stage.hidden = !camera.stream;
  byId("live-toggle").textContent = camera.stream ? "Stop the camera" : "Start the camera";
  redraw(byId("live-reveals"), REVEALS.map((text, level) => button(text, () => {
    reveal = level;
    drawControls();
  }, { "aria-pressed": reveal === level })));
}

export function stopLive() {
  camera.stop();
  clear("Stand the phone where it sees the whole table.");
  drawControls();
}

byId("live-toggle").onclick = reporting(async () => {
  if (camera.stream) stopLive();
  else await camera.start();
  drawControls();
});
