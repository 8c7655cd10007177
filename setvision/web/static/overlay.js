// Outlines, readings and set letters over a picture. Tags sit on a card's edges, clear of its symbols.

import { INKS, symbols } from "./cards.js";
import { redraw, svg } from "./dom.js";

const SET_COLOURS = ["#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#0072b2"];
const MOST_SETS = 26;
export const REVEALS = ["How many", "One card", "Two cards", "A set", "All"];

export const setLetter = (index) => String.fromCharCode(65 + (index % 26)) + (index >= 26 ? Math.floor(index / 26) + 1 : "");
const setColour = (index) => SET_COLOURS[index % SET_COLOURS.length];
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

// Place a tag 10 tall and `width` long along the card's top edge, or else its left one.
function onEdge(card, width, top) {
  const edges = card.corners.map((corner, index) => [corner, card.corners[(index + 1) % 4]]);
  const heights = edges.map(([a, b]) => a[1] + b[1]);
  const first = heights.indexOf(Math.min(...heights));
  const [a, b] = edges[top ? first : (first + 3) % 4];
  const size = Math.sqrt(distance(...edges[0]) * distance(...edges[1]));
  const scale = Math.min((top ? 0.019 : 0.024) * size, (1.1 * distance(a, b)) / width);
  const degrees = (Math.atan2(b[1] - a[1], b[0] - a[0]) * 180) / Math.PI + (top ? 0 : 90);
  const centring = top ? `${-width / 2} -5` : `-5 ${-width / 2}`;
  return `translate(${(a[0] + b[0]) / 2} ${(a[1] + b[1]) / 2}) rotate(${degrees}) scale(${scale}) translate(${centring})`;
}

function readingTag(card, onclick) {
  const badge = card.certain ? 13 : 17;
  const word = 4.6 * card.colour.length + 2;
  const width = badge + 5 * card.number + word + 1;
  return svg("g", { transform: onEdge(card, width, true), ...(onclick && { onclick: () => onclick(card) }) },
    svg("rect", { width, height: 10, rx: 2, fill: "#fff", stroke: "#222", "stroke-width": 0.4 }),
    svg("rect", { width: badge, height: 10, rx: 2, fill: card.certain ? "#1b1b1f" : "#ffc83c" }),
    svg("text", { x: badge / 2, y: 5, fill: card.certain ? "#fff" : "#000" }, `${card.id}${card.certain ? "" : "?"}`),
    symbols(card, `translate(${badge + 0.7} 1) scale(0.2)`),
    svg("text", { x: width - word / 2 - 0.5, y: 4.6, fill: INKS[card.colour], textLength: word - 2, lengthAdjust: "spacingAndGlyphs" }, card.colour));
}

function letterTag(card, indices) {
  return svg("g", { class: "letters", transform: onEdge(card, 10 * indices.length, false) }, indices.flatMap((index, order) => [
    svg("rect", { y: 10 * order, width: 10, height: 10, rx: 2, fill: setColour(index) }),
    svg("text", { x: 5, y: 10 * order + 5 }, setLetter(index)),
  ]));
}

function outline(card, indices, chosen, onCard) {
  const tappable = onCard && {
    role: "button", tabindex: 0, "aria-label": `Card ${card.id}: ${card.name}`, "aria-pressed": chosen,
    onclick: () => onCard(card),
    onkeydown: (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onCard(card);
    },
  };
  return svg("polygon", {
    points: card.corners.join(" "),
    class: card.certain ? (indices.length ? "marked" : "") : "doubtful",
    style: indices.length && card.certain && !chosen ? `stroke:${setColour(indices[0])}` : null,
    ...tappable,
  });
}

export function drawOverlay(element, view, { sets = [], chosen = [], onCard, onReading } = {}) {
  const look = JSON.stringify([view.cards.map((card) => [card.id, card.name, card.certain, card.corners]), view.area, sets, chosen]);
  element.setAttribute("viewBox", `0 0 ${view.width} ${view.height}`);
  if (element.look === look) return;
  element.look = look;
  const setsOf = (card) => sets.slice(0, MOST_SETS).flatMap((ids, index) => (ids.includes(card.id) ? [index] : []));
  redraw(element,
    view.area && svg("polygon", { class: "area", points: view.area.join(" ") }),
    view.cards.map((card) => outline(card, setsOf(card), chosen.includes(card.id), onCard)),
    view.cards.map((card) => readingTag(card, onReading)),
    view.cards.map((card) => setsOf(card).length > 0 && letterTag(card, setsOf(card))));
}

// Where a tap fell, as fractions of the element.
export function tapped(element, event) {
  const box = element.getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
}
