// The dialog that corrects, drops or adds a card, and shows the measurements behind its reading.

import { FEATURES } from "./cards.js";
import { button, byId, html, redraw, row } from "./dom.js";

function measurements(card) {
  const lines = (card.reading?.evidence ?? []).map((evidence, index) => html("p", { class: "quiet" },
    html("b", {}, `${Object.keys(FEATURES)[index]}: `),
    `measured ${evidence.measured}, learned ${evidence.learned}. ${evidence.measurement} (${evidence.threshold}).`));
  return lines.length > 0 && html("details", {}, html("summary", {}, "Measurements"), lines);
}

// `onDone` gets the four features, or null for a dropped card.
export function editCard(card, { crop, canDrop, onDone }) {
  const dialog = byId("editor");
  const features = Object.fromEntries(Object.keys(FEATURES).map((feature) => [feature, card[feature]]));
  const finish = (result) => () => {
    dialog.close();
    onDone(result);
  };
  const draw = () => redraw(dialog,
    crop && html("img", { class: "crop", src: crop, alt: "The card, straightened" }),
    html("h1", {}, card.id ? `Card ${card.id}` : "A missed card"),
    Object.entries(FEATURES).map(([feature, values]) => row(values.map((value) => button(String(value), () => {
      features[feature] = value;
      draw();
    }, { "aria-pressed": features[feature] === value })))),
    measurements(card),
    html("div", { class: "row" },
      button("Save", finish(features), { class: "primary" }),
      canDrop && button("Not a card", finish(null)),
      button("Cancel", () => dialog.close())));
  draw();
  dialog.showModal();
}
