// Setting up, in the order that a host does it: aim the camera, name and seat the players, choose the rules.

import { button, html, redraw, showProblem } from "../dom.js";
import { deviceNotes } from "../place.js";
import { act } from "./acts.js";
import { again } from "./again.js";
import { cameraPanel } from "./cameras.js";
import { remembered } from "./memory.js";
import { addTypedName, playersPanel } from "./players.js";
import { rulesPanel, shareColourName } from "./rules.js";
import { nextToSeat } from "./seats.js";
import { closeSheet, openSheet } from "./sheet.js";
import { state, update, watch } from "./state.js";

const STEPS = { camera: ["Camera", cameraPanel], players: ["Players", playersPanel], rules: ["Rules", rulesPanel] };
const lastStep = remembered("step");

// Null is the game itself.
export function openStep(step) {
  lastStep.set(step);
  update({ step, chosen: [], seating: step === "players" && !state.board.started ? nextToSeat() : null });
  window.scrollTo(0, 0);
}

// A name that is typed and not yet added is added on the way. If it is refused, the step stays.
const leaving = (then) => async () => {
  if (!(await addTypedName())) return;
  showProblem(null);
  then();
};
const goingTo = (step) => leaving(() => openStep(step));

function start() {
  closeSheet();
  shareColourName();
  act({ action: "start" });
}

function checkAndStart() {
  const { board, filmsHere } = state;
  const lacks = [
    !board.camera && !filmsHere && ["camera", "Nothing is filming, so no cards can be seen.", "Start a camera"],
    !board.lineup.length && ["players", "There are no players, so nobody gets points.", "Add players"],
  ].filter(Boolean);
  if (!lacks.length) return start();
  const mending = (step) => () => {
    closeSheet();
    openStep(step);
  };
  return openSheet("Not ready yet", [
    lacks.map(([step, fault, remedy]) => [html("p", {}, fault), button(remedy, mending(step), { class: "primary" })]),
    button("Start anyway", start),
  ]);
}

export const steps = html("div", { id: "steps", class: "stack" });
export const panels = html("div", { id: "panels" }, deviceNotes, Object.values(STEPS).map(([, panel]) => panel));
const stepChoice = html("div", { class: "segments", role: "group", "aria-label": "Setting up" });
steps.append(again, stepChoice);

// With a camera and players, the game can start from any step.
export function stepButtons() {
  const { step, board } = state;
  if (board.started) return button("Back to the game", goingTo(null), { class: "primary" });
  const next = Object.keys(STEPS)[Object.keys(STEPS).indexOf(step) + 1];
  const done = { camera: board.camera, players: board.lineup.length };
  const mayStart = !next || (done.camera && done.players);
  return [
    next && button(`Next: ${STEPS[next][0].toLowerCase()}`, goingTo(next), { class: done[step] && !mayStart ? "primary" : "" }),
    mayStart && button("Start the game", leaving(checkAndStart), { class: "primary" }),
  ];
}

// Every host screen leaves the steps when any of them starts the game.
watch(({ board }) => [board.started], (started) => {
  if (!started && state.step === null && state.open) showProblem("That game is gone: it was deleted, or setvision was started afresh.");
  queueMicrotask(() => openStep(started ? null : lastStep.value ?? "camera"));
});

watch(({ step }) => [step], (step) => {
  steps.hidden = panels.hidden = !step;
  redraw(stepChoice, Object.entries(STEPS).map(([name, [title, panel]], index) => {
    panel.hidden = name !== step;
    return button(`${index + 1}. ${title}`, goingTo(name), { "aria-pressed": name === step });
  }));
});
