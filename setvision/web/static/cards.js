// Small drawings of cards, and of their features.

import { html, svg } from "./dom.js";
import { INKS, MARKS, PATHS } from "./symbols.js"; // The server makes it from record/symbols.py.

export const FEATURES = {
  number: [1, 2, 3],
  colour: ["red", "green", "purple"],
  filling: ["empty", "patterned", "solid"],
  shape: ["diamond", "rectangle", "oval", "squiggle"],
};
export { INKS };

// `red` is the word for this table's red ink: "red" or "orange".
export const colourWord = (colour, red = "red") => (colour === "red" ? red : colour);

document.body.append(svg("svg", { width: 0, height: 0, "aria-hidden": true, style: "position:absolute" },
  Object.entries(INKS).map(([ink, fill]) =>
    svg("pattern", { id: `stripes-${ink}`, width: 5, height: 5, patternUnits: "userSpaceOnUse" },
      svg("rect", { width: 5, height: 1.8, fill }))),
  Object.entries(MARKS).map(([colour, d]) =>
    svg("symbol", { id: `mark-${colour}`, viewBox: "0 0 20 20" }, svg("circle", { cx: 10, cy: 10, r: 10, fill: "#fff" }), svg("path", { d, fill: "#1e1b26" })))));

const paint = (filling, ink) =>
  ({ fill: { empty: "none", patterned: `url(#stripes-${ink})`, solid: INKS[ink] }[filling], stroke: INKS[ink], "stroke-width": 2.5 });

// The card's symbols side by side, each 24 wide and 40 tall, round the origin.
export const symbols = (card, red, attributes) => svg("g", { ...paint(card.filling, colourWord(card.colour, red)), ...attributes },
  Array.from({ length: card.number }, (_, index) => svg("path", { d: PATHS[card.shape], transform: `translate(${24 * index + 2 - 12 * card.number} -20)` })));

// A colour's mark, centred on a point. It shows only while marks.js has the marks on.
export const colourMark = (colour, [x, y], size) =>
  svg("use", { class: "colour-mark", href: `#mark-${colour}`, x: x - size / 2, y: y - size / 2, width: size, height: size });

function cardName(card, red) {
  return `${["one", "two", "three"][card.number - 1]} ${card.filling} ${colourWord(card.colour, red)} ${card.shape}${card.number > 1 ? "s" : ""}`;
}

export function face(card, { red } = {}) {
  return svg("svg", { class: "face", viewBox: "-42 -27 84 54", role: "img", "aria-label": cardName(card, red) },
    symbols(card, red), colourMark(card.colour, [-30.5, 0], 21));
}

// A card on end: its picture if there is one, or else a drawing. `attributes` are the picture's.
export function upright(card, red, picture, attributes) {
  const name = cardName(card, red);
  return html("span", { class: "upright" }, picture && html("img", { src: picture, alt: name, ...attributes }),
    svg("svg", { viewBox: "-28 -42 56 84", ...(picture ? { "aria-hidden": true } : { class: "drawn", role: "img", "aria-label": `A drawing of ${name}` }) },
      picture ? colourMark(card.colour, [-17, -31], 22) : [svg("g", { transform: "rotate(90)" }, symbols(card, red)), colourMark(card.colour, [0, -30.5], 21)]));
}

// One feature's value and nothing else of a card, for those who do not read.
export function featurePicture(feature, value, red) {
  const parts = {
    number: () => Array.from({ length: value }, (_, index) => svg("circle", { cx: 15 * index + 7.5 - 7.5 * value, r: 6, fill: INKS.plain })),
    colour: () => [svg("rect", { x: -24, y: -16, width: 48, height: 32, rx: 5, fill: INKS[colourWord(value, red)] }), colourMark(value, [0, 0], 28)],
    filling: () => svg("rect", { x: -18, y: -12, width: 36, height: 24, rx: 2, ...paint(value, "plain") }),
    shape: () => svg("path", { d: PATHS[value], transform: "rotate(90) scale(1.1) translate(-10 -20)", ...paint("empty", "plain") }),
  };
  return svg("svg", { class: "feature", viewBox: "-24 -16 48 32", "aria-hidden": true }, parts[feature]());
}
