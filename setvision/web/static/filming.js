// The game's picture: from this device's camera or from the computer's. It never shows sets.

import { request } from "./api.js";
import { Camera } from "./camera.js";
import { byId, reporting, sleep } from "./dom.js";
import { editCard } from "./editor.js";
import { drawOverlay } from "./overlay.js";

const stage = byId("game-stage");
const [video, still, overlay] = ["video", "img", "svg"].map((tag) => stage.querySelector(tag));
let computerFilms = false;

function correct(card) {
  editCard(card, { onDone: reporting((features) => request("/page/act", { action: "correct", id: card.id, card: features })) });
}

function show(view) {
  drawOverlay(overlay, view, { onReading: correct });
  byId("game-status").textContent = view.status;
}

const camera = new Camera(video, async (frame) => show(await request("/page/frame", frame, 5)),
  (status) => show({ width: 1, height: 1, cards: [], status }));

function drawControls() {
  stage.hidden = !camera.stream && !computerFilms;
  [video.hidden, still.hidden] = [!camera.stream, !computerFilms];
  [byId("film").hidden, byId("own-camera").hidden] = [computerFilms, Boolean(camera.stream)];
  byId("film").textContent = camera.stream ? "Stop filming" : "Film with this device";
  byId("own-camera").textContent = computerFilms ? "Stop the computer's camera" : "Use the computer's camera";
  if (stage.hidden) byId("game-status").textContent = "";
}

async function followComputer() {
  do {
    const view = await request("/page/camera-view").catch(() => ({ on: computerFilms }));
    computerFilms = view.on;
    drawControls();
    if (view.picture) {
      still.src = view.picture;
      show(view);
    }
    await sleep(250);
  } while (computerFilms);
}

const toggleFilming = reporting(async () => {
  if (camera.stream) camera.stop();
  else await camera.start();
  sessionStorage.filming = camera.stream ? "yes" : "";
  drawControls();
});

byId("film").onclick = toggleFilming;
byId("own-camera").onclick = reporting(async () => {
  await request("/page/camera", { on: !computerFilms });
  if (!computerFilms) followComputer();
});
followComputer();
if (sessionStorage.filming) toggleFilming();
