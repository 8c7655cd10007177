// Small drawings of cards.

import { svg } from "./dom.js";
import { INKS, PATHS } from "./symbols.js"; // The server makes it from record/symbols.py.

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
  Object.entries(INKS).map(([colour, fill]) =>
    svg("pattern", { id: `stripes-${colour}`, width: 5, height: 5, patternUnits: "userSpaceOnUse" },
      svg("rect", { width: 5, height: 1.8, fill })))));

// The card's symbols side by side, each 24 wide and 40 tall, starting at the origin.
export function symbols(card, transform, red) {
  const ink = colourWord(card.colour, red);
  const stroke = INKS[ink];
  const fill = { empty: "none", patterned: `url(#stripes-${ink})`, solid: stroke }[card.filling];
  return svg("g", { fill, stroke, "stroke-width": 2.5, transform },
    Array.from({ length: card.number }, (_, index) => svg("path", { d: PATHS[card.shape], transform: `translate(${24 * index + 2})` })));
}

export function cardName(card, red) {
  return `${["one", "two", "three"][card.number - 1]} ${card.filling} ${colourWord(card.colour, red)} ${card.shape}${card.number > 1 ? "s" : ""}`;
}

export function face(card, { red } = {}) {
  return svg("svg", { class: "face", viewBox: "0 0 84 54", role: "img", "aria-label": cardName(card, red) },
    symbols(card, `translate(${42 - 12 * card.number} 7)`, red));
}
