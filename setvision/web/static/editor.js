// The dialog that corrects, drops or adds a card, and shows the measurements behind its reading.

import { FEATURES, colourWord, face } from "./cards.js";
import { button, byId, capitalised, html, openDialog, redraw } from "./dom.js";

function measurements(card) {
  const lines = (card.reading?.shown ?? []).map((evidence, index) => html("p", { class: "quiet" },
    html("b", {}, `${capitalised(Object.keys(FEATURES)[index])}: `),
    [evidence.measured && `measured as ${evidence.measured}`, evidence.learned && `recognised as ${evidence.learned}`].filter(Boolean).join(", "),
    evidence.measurement ? `. ${capitalised(evidence.measurement)} (${evidence.threshold}).` : "."));
  return lines.length > 0 && html("details", {}, html("summary", {}, "Measurements"), lines);
}

// `onDone` gets the four features, or null for a dropped card.
export function editCard(card, { crop, canDrop, red, onDone }) {
  const dialog = byId("editor");
  const features = Object.fromEntries(Object.keys(FEATURES).map((feature) => [feature, card[feature]]));
  const [preview, choices] = [html("div"), html("div", { class: "stack" })];
  const finish = (result) => () => {
    dialog.close();
    onDone(result);
  };
  const draw = () => {
    redraw(preview, face(features, { red }));
    redraw(choices, Object.entries(FEATURES).map(([feature, values]) =>
      html("div", { class: "segments", role: "group", "aria-label": capitalised(feature) }, values.map((value) =>
        button(String(colourWord(value, red)), () => {
          features[feature] = value;
          draw();
        }, { "aria-pressed": features[feature] === value })))));
  };
  draw();
  redraw(dialog, html("div", { class: "stack" },
    html("header", {},
      html("h1", {}, card.id ? `Card ${card.id}` : "A missed card"),
      crop && html("img", { src: crop, alt: "The card, straightened" }),
      preview),
    choices,
    measurements(card),
    html("div", { class: "row" },
      button("Save", finish(features), { class: "primary" }),
      canDrop && button("Not a card", finish(null), { class: "danger" }),
      button("Cancel", () => dialog.close()))));
  openDialog(dialog);
}
