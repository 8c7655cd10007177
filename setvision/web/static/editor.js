// The dialog that corrects, drops or adds a card, and shows the measurements behind its reading.

import { FEATURES, colourWord, featurePicture, upright } from "./cards.js";
import { button, byId, capitalised, html, openDialog, redraw } from "./dom.js";

function measurements(card) {
  const shown = card.reading?.shown ?? [];
  const lines = (words) => shown.map((evidence, index) => html("p", { class: "quiet" }, html("b", {}, `${capitalised(Object.keys(FEATURES)[index])}: `), words(evidence)));
  return shown.length > 0 && html("details", {}, html("summary", {}, "Measurements"),
    lines(({ measured, learned }) => `${[measured && `measured as ${measured}`, learned && `recognised as ${learned}`].filter(Boolean).join(", ")}.`),
    html("details", { class: "within" }, html("summary", {}, "The numbers, for programmers"),
      lines(({ measurement, threshold }) => (measurement ? `${measurement} (${threshold}).` : "not measured."))));
}

// A row of pictures for each feature. A tap changes `picked`, and then calls `onPick`.
export const featureButtons = (features, picked, red, onPick) => html("div", { class: "stack features" }, Object.entries(features).map(([feature, values]) =>
  html("div", { class: "segments pictured", role: "group", "aria-label": capitalised(feature) }, values.map((value) =>
    button([featurePicture(feature, value, red), String(colourWord(value, red))], () => {
      picked[feature] = value;
      onPick();
    }, { "aria-pressed": picked[feature] === value })))));

// `onDone` gets the four features, or null for a dropped card.
export function editCard(card, { crop, canDrop, red, onDone }) {
  const dialog = byId("editor");
  const features = Object.fromEntries(Object.keys(FEATURES).map((feature) => [feature, card[feature]]));
  const [preview, choices] = [html("div"), html("div")];
  const finish = (result) => () => {
    dialog.close();
    onDone(result);
  };
  const draw = () => {
    redraw(preview, upright(features, red));
    redraw(choices, featureButtons(FEATURES, features, red, draw));
  };
  draw();
  redraw(dialog, html("div", { class: "stack" },
    html("header", {},
      html("h1", {}, card.id ? `Card ${card.id}` : "A missed card"),
      crop && html("img", { src: crop, alt: "The card, straightened" }),
      preview),
    choices,
    html("div", { class: "row" },
      button("Save", finish(features), { class: "primary" }),
      canDrop && button("Not a card", finish(null), { class: "danger" }),
      button("Cancel", () => dialog.close())),
    measurements(card)));
  openDialog(dialog);
}
