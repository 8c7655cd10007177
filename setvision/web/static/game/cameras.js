// The first step: choose a camera and aim it.

import { listenControl } from "../dispute/listening.js";
import { button, html, redraw, reporting, setText } from "../dom.js";
import { filmHere, filmWithComputer, stopFilming } from "../filming.js";
import { lensPanel } from "../lens.js";
import { alone } from "../place.js";
import { act } from "./acts.js";
import { remembered } from "./memory.js";
import { state, update, watch } from "./state.js";

const lastCamera = remembered("camera", "localStorage");

const starting = (which) => reporting(async () => {
  update({ opening: which });
  try {
    await { here: filmHere, computer: filmWithComputer }[which]();
    lastCamera.set(which);
  } finally {
    update({ opening: null });
  }
});

// With the camera that this screen last chose, or else with `first`, unless one is filming.
export async function filmAsBefore(first = "") {
  const which = lastCamera.value ?? first;
  if (which && !state.board.camera && !state.filmsHere) await starting(which)();
}

// In play these show only when the picture is missing or no good.
export const cameraButtons = html("div", { class: "row", id: "camera-buttons" });

watch(({ board, step, filmsHere, opening, trouble }) => [
  step === "camera" || (!step && (!board.camera || Boolean(board.alarm))),
  Boolean(board.camera || filmsHere), filmsHere && !trouble && !board.alarm, board.camera === "computer", opening,
], (shown, filming, here, computer, opening) => {
  const busy = opening ? { disabled: "" } : {};
  cameraButtons.hidden = !shown;
  redraw(cameraButtons,
    !here && button(opening === "here" ? "Starting the camera…" : "Film with this device", starting("here"), { class: filming ? "" : "primary", ...busy }),
    !alone && !computer && button(opening === "computer" ? "Opening the camera…" : "Use the computer's camera", starting("computer"), busy),
    filming && button("Stop filming", reporting(stopFilming)));
});

const anyArea = button("Find the area by itself", () => act({ action: "choose_area", box: null }), { class: "plain" });
const areaHelp = html("div", { class: "aside" },
  html("p", { class: "quiet" }, "Only cards in the box count. Drag its corners to leave out the deck and won piles."), anyArea);

watch(({ sight, board }) => [Boolean(sight && board.camera), sight?.areaChosen], (filming, chosen) => {
  [areaHelp.hidden, anyArea.hidden] = [!filming, !chosen];
});

const keepFilm = html("input", {
  type: "checkbox",
  onchange: async () => {
    if (!(await act({ action: "keep_film", on: keepFilm.checked }))) keepFilm.checked = state.board.keepsFilm;
  },
});
const filmNote = html("p", { class: "quiet" });

watch(({ board }) => [board.keepsFilm, board.filmLimit], (keeps, limit) => {
  [keepFilm.checked, keepFilm.disabled] = [keeps, !limit];
  setText(filmNote, limit ? `It is saved on ${alone ? "this device" : "the computer"}, up to ${limit} a game, to go over a ruling that went wrong.` : "Nothing of this game is being saved.");
});

export const cameraPanel = html("div", { class: "stack" }, areaHelp, lensPanel(),
  html("div", { class: "panel switches" },
    listenControl({ filming: () => Boolean(state.filmsHere || state.board?.camera) }),
    html("label", {}, keepFilm, " Keep the film of this game"), filmNote));
