// Naming the last card, which lies face down.

import { FEATURES, colourWord, face } from "../cards.js";
import { button, html, redraw } from "../dom.js";
import { closeSheet, openSheet } from "./sheet.js";
import { state } from "./state.js";

// With more than one name, it also asks whose guess it is.
export function openGuess(names, onGuess) {
  const { red, angular } = state.board;
  const choices = { ...FEATURES, shape: [angular, "oval", "squiggle"], ...(names.length > 1 && { player: names }) };
  const picked = {};
  const form = html("div", { id: "guess", class: "stack" });
  const pick = (key, value) => () => {
    picked[key] = value;
    draw();
  };
  function draw() {
    const { player = names[0] ?? null, ...card } = picked;
    const send = () => {
      closeSheet();
      onGuess(player, card);
    };
    redraw(form,
      Object.entries(choices).map(([key, values]) => html("div", { class: key === "player" ? "answers" : "segments", role: "group", "aria-label": key },
        values.map((value) => button(html("bdi", {}, key === "colour" ? colourWord(value, red) : String(value)), pick(key, value), { "aria-pressed": picked[key] === value })))),
      html("div", { class: "aside" },
        Object.keys(FEATURES).every((key) => key in card) && face(card, { red }),
        button("That is my guess", send, { class: "primary", disabled: Object.keys(choices).every((key) => key in picked) ? null : "" })));
  }
  draw();
  openSheet("The last card is…", form);
}
