// Setting up, in the order that a host does it: aim the camera, name and seat the players, choose the rules.

import { button, html, redraw, showProblem } from "../dom.js";
import { act } from "./acts.js";
import { cameraPanel } from "./cameras.js";
import { remembered } from "./memory.js";
import { playersPanel } from "./players.js";
import { rulesPanel, shareColourName } from "./rules.js";
import { nextToSeat } from "./seats.js";
import { state, update, watch } from "./state.js";

const STEPS = { camera: ["Camera", cameraPanel], players: ["Players", playersPanel], rules: ["Rules", rulesPanel] };
const lastStep = remembered("step");

// Null is the game itself.
export function openStep(step) {
  lastStep.set(step);
  update({ step, chosen: [], seating: step === "players" && !state.board.started ? nextToSeat() : null });
  window.scrollTo(0, 0);
}

function start() {
  shareColourName();
  act({ action: "start" });
}

export const steps = html("div", { id: "steps", class: "segments", role: "group", "aria-label": "Setting up" });
export const panels = html("div", { id: "panels" }, Object.values(STEPS).map(([, panel]) => panel));

export function stepButtons() {
  const { step, board } = state;
  if (board.started) return button("Back to the game", () => openStep(null), { class: "primary" });
  const next = Object.keys(STEPS)[Object.keys(STEPS).indexOf(step) + 1];
  const ready = { camera: board.camera, players: board.players.length, rules: true }[step];
  return next ? button(`Next: ${STEPS[next][0].toLowerCase()}`, () => openStep(next), { class: ready ? "primary" : "" })
    : button("Start the game", start, { class: "primary" });
}

// Every host screen leaves the steps when any of them starts the game.
watch(({ board }) => [board.started], (started) => {
  if (!started && state.step === null) showProblem("setvision was started afresh on the computer, without the game that was being played.");
  queueMicrotask(() => openStep(started ? null : lastStep.value ?? "camera"));
});

watch(({ step }) => [step], (step) => {
  steps.hidden = panels.hidden = !step;
  redraw(steps, Object.entries(STEPS).map(([name, [title, panel]], index) => {
    panel.hidden = name !== step;
    return button(`${index + 1}. ${title}`, () => openStep(name), { "aria-pressed": name === step });
  }));
});
