// The first step: choose a camera and aim it.

import { listenControl } from "../dispute/listening.js";
import { button, html, redraw, reporting, setText } from "../dom.js";
import { filmHere, filmWithComputer, stopFilming } from "../filming.js";
import { act } from "./acts.js";
import { state, update, watch } from "./state.js";

const starting = (which, start) => reporting(async () => {
  update({ opening: which });
  try {
    await start();
  } finally {
    update({ opening: null });
  }
});

// In play these show only when the picture is missing or no good.
export const cameraButtons = html("div", { class: "row", id: "camera-buttons" });

watch(({ board, step, filmsHere, opening, trouble }) => [
  step === "camera" || (!step && (!board.camera || Boolean(board.alarm))),
  Boolean(board.camera || filmsHere), filmsHere && !trouble && !board.alarm, board.camera === "computer", opening,
], (shown, filming, here, computer, opening) => {
  const busy = opening ? { disabled: "" } : {};
  cameraButtons.hidden = !shown;
  redraw(cameraButtons,
    !here && button(opening === "here" ? "Starting the camera…" : "Film with this device", starting("here", filmHere), { class: filming ? "" : "primary", ...busy }),
    !computer && button(opening === "computer" ? "Opening the camera…" : "Use the computer's camera", starting("computer", filmWithComputer), busy),
    filming && button("Stop filming", reporting(stopFilming)));
});

const anyArea = button("Find the area by itself", () => act({ action: "area", box: null }), { class: "plain" });
const areaHelp = html("div", { class: "aside" },
  html("p", { class: "quiet" }, "Only cards in the box count. Drag its corners to leave out the deck and won piles."), anyArea);

watch(({ sight, board }) => [Boolean(sight && board.camera), sight?.areaChosen], (filming, chosen) => {
  [areaHelp.hidden, anyArea.hidden] = [!filming, !chosen];
});

const keepFilm = html("input", {
  type: "checkbox",
  onchange: async () => {
    if (!(await act({ action: "keep-film", on: keepFilm.checked }))) keepFilm.checked = state.board.keepsFilm;
  },
});
const filmNote = html("p", { class: "quiet" });

watch(({ board }) => [board.keepsFilm, board.filmLimit], (keeps, limit) => {
  [keepFilm.checked, keepFilm.disabled] = [keeps, !limit];
  setText(filmNote, limit ? `It is saved on the computer, up to ${limit} a game, to go over a ruling that went wrong.` : "Nothing of this game is being saved.");
});

export const cameraPanel = html("div", { class: "stack" }, areaHelp,
  html("div", { class: "panel switches" },
    listenControl({ filming: () => Boolean(state.filmsHere || state.board?.camera) }),
    html("label", {}, keepFilm, " Keep the film of this game"), filmNote));
