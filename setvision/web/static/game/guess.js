// Naming the last card, which lies face down.

import { FEATURES, face } from "../cards.js";
import { button, html, redraw } from "../dom.js";
import { featureButtons } from "../editor.js";
import { closeSheet, openSheet } from "./sheet.js";
import { state } from "./state.js";

// With more than one name, it also asks whose guess it is.
export function openGuess(names, onGuess) {
  const { red, angular } = state.board;
  const features = { ...FEATURES, shape: [angular, "oval", "squiggle"] };
  const card = {};
  let player = names.length === 1 ? names[0] : null;
  const form = html("div", { id: "guess", class: "stack" });
  const whose = (name) => button(html("bdi", {}, name), () => {
    player = name;
    draw();
  }, { "aria-pressed": player === name });
  const send = () => {
    closeSheet();
    onGuess(player, card);
  };
  function draw() {
    const isWhole = Object.keys(features).every((feature) => feature in card);
    redraw(form,
      featureButtons(features, card, red, draw),
      names.length > 1 && html("div", { class: "answers", role: "group", "aria-label": "Whose guess" }, names.map(whose)),
      html("div", { class: "aside" },
        isWhole && face(card, { red }),
        button("That is my guess", send, { class: "primary", disabled: isWhole && (player || !names.length) ? null : "" })));
  }
  draw();
  openSheet("The last card is…", form);
}
