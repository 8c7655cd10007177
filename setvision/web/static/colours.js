// The Colours dialog: marks for colour-blind players, and the word for red ink.

import { face } from "./cards.js";
import { labelled, redChoice } from "./choices.js";
import { html, redraw } from "./dom.js";
import { openSheet } from "./game/sheet.js";
import { hasMarks, setMarks } from "./marks.js";

const NAMES = { red: "a heart", green: "a tree", purple: "grapes" };

const key = html("div", { class: "colour-key" });
const inkChoice = labelled(redChoice);

function drawKey() {
  const red = redChoice.value ?? "red";
  redraw(key, Object.entries(NAMES).map(([colour, mark]) => html("p", {},
    face({ number: 2, colour, filling: "solid", shape: "oval" }, { red }),
    html("b", {}, colour === "red" ? red : colour), html("span", { class: "quiet" }, mark))));
}
redChoice.onChange(drawKey);

/** @param {{ asksInk: boolean }} options A buzzer uses the game's word for red ink. */
export function openColours({ asksInk }) {
  const box = html("input", { type: "checkbox", checked: hasMarks() ? "" : null, onchange: () => setMarks(box.checked) });
  drawKey();
  openSheet("Colours", [
    html("label", { class: "switch" }, box, "Colour-blind marks"),
    html("p", { class: "quiet" }, "Every card then shows a mark for its colour. Point Live at the table to see the marks on the real cards."),
    key,
    asksInk && inkChoice,
  ]);
}
