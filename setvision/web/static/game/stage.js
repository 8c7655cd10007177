// The live picture, with what is marked on it and the line of advice below. It never shows sets unasked.

import { html, redraw, setText, svg } from "../dom.js";
import { video } from "../filming.js";
import { centre, distance, drawOverlay, tapped } from "../overlay.js";
import { alone } from "../place.js";
import { areaBox } from "./area.js";
import { choose } from "./pointing.js";
import { seatAt, seats } from "./seats.js";
import { state, watch } from "./state.js";

const NOTHING = { width: 1, height: 1, cards: [], marked: [], putBack: [] };

const still = html("img", { alt: "The table", hidden: "" });
const places = svg("svg", { id: "put-back", "aria-hidden": true });
const marks = svg("svg", { id: "marks" });
const empty = html("div", { class: "no-picture" },
  svg("svg", { viewBox: "0 0 120 64", "aria-hidden": true },
    svg("rect", { x: 8, y: 4, width: 16, height: 28, rx: 3, transform: "rotate(18 16 18)" }),
    svg("path", { d: "M24 14 112 40M20 22 34 58", "stroke-dasharray": "2 4" }),
    [0, 1, 2].flatMap((line) => [0, 1, 2, 3].map((place) =>
      svg("path", { d: `M${44 + 14 * place - 2 * line} ${37 + 8 * line}h10l-1.5 5.5h-10z` })))),
  html("p", {}, "Deal the cards, and stand the camera where it sees them all from above."));

export const stage = html("div", {
  id: "game-stage",
  class: "stage",
  onclick: (event) => state.step === "players" && seatAt(tapped(stage, event)),
}, video, still, empty, marks, places, areaBox, seats);

export const status = html("p", { id: "game-status", role: "status" });

function takeShape(width, height) {
  if (width && height) stage.style.setProperty("--shape", width / height);
}
video.addEventListener("resize", () => takeShape(video.videoWidth, video.videoHeight));
watch(({ sight }) => [sight?.width, sight?.height], takeShape);

watch(({ filmsHere, sight }) => [filmsHere, !filmsHere && sight?.picture], (here, picture) => {
  [video.hidden, still.hidden, empty.hidden] = [!here, !picture, Boolean(here || picture)];
  stage.classList.toggle("bare", !here && !picture);
  if (picture) still.src = picture;
});

watch(({ fresh }) => [fresh], (fresh) => still.classList.toggle("stale", !fresh));

// Readings show while aiming. In play they would only cover the cards.
watch(({ sight, fresh, step, chosen, board }) => [
  fresh && sight && step !== "players" ? { ...sight, area: null, picture: null } : NOTHING, step, chosen.map(({ id }) => id), board.red,
], (sight, step, chosen, red) => {
  drawOverlay(marks, sight, { red, chosen, sets: [sight.marked], lettered: false, tags: Boolean(step), onCard: step ? null : choose });
  places.setAttribute("viewBox", `0 0 ${sight.width} ${sight.height}`);
  redraw(places, sight.putBack.map((corners) => [
    svg("polygon", { class: "put-back", points: corners.join(" ") }),
    svg("path", { d: "M0 -1V1M-.7 .3 0 1 .7 .3", transform: `translate(${centre(corners)}) scale(${distance(corners[0], corners[2]) / 4.4})` }),
  ]));
});

function advice({ step, trouble, lost, sight, fresh, seating, board, filmsHere }) {
  if (lost) return ["", ""];
  if (trouble || board.cameraTrouble) return [trouble ?? board.cameraTrouble, "wrong"];
  if (step === "players" && seating) return [`Tap the edge of the picture where ${seating} sits.`, "ask"];
  if (step === "players") return [board.lineup.length ? "To move a seat, tap its name, and then its place." : "", ""];
  if (step !== "rules" && board.camera && sight?.tooSlow) return [sight.tooSlow + (alone ? "" : " If you film with a phone, move it nearer the Wi-Fi."), "unsure"];
  return [step === "camera" && (filmsHere || board.camera) ? (sight && fresh ? sight.status : "Waiting for the picture…") : "", ""];
}

watch(advice, (text, tone) => {
  setText(status, text);
  status.className = text ? `note ${tone}` : "";
});
