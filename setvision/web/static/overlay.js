// Outlines, readings and set letters over a picture. Tags sit on a card's edges, clear of its symbols.

import { INKS, colourMark, colourWord, symbols } from "./cards.js";
import { redrawFor, svg } from "./dom.js";

// None is amber, which means doubt. More sets than there are colours make a tangle, so callers show those one at a time.
export const SET_COLOURS = ["#4fb3ff", "#ff7ac8", "#3ddc97", "#c3a6ff"];

export const setLetter = (index) => String.fromCharCode(65 + (index % 26)) + (index >= 26 ? Math.floor(index / 26) + 1 : "");
export const setColour = (index) => SET_COLOURS[index % SET_COLOURS.length];
export const centre = (corners) => [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const sizeOf = ([a, b, c]) => Math.sqrt(distance(a, b) * distance(b, c));
const polygon = (corners, kind, style) => svg("polygon", { points: corners.join(" "), class: kind, style });

// Place a tag 10 tall and `width` long along the card's top edge, or else its left one.
function onEdge(card, width, top) {
  const edges = card.corners.map((corner, index) => [corner, card.corners[(index + 1) % 4]]);
  const heights = edges.map(([a, b]) => a[1] + b[1]);
  const first = heights.indexOf(Math.min(...heights));
  const [a, b] = edges[top ? first : (first + 3) % 4];
  const scale = Math.min((top ? 0.019 : 0.024) * sizeOf(card.corners), (1.1 * distance(a, b)) / width);
  const degrees = (Math.atan2(b[1] - a[1], b[0] - a[0]) * 180) / Math.PI + (top ? 0 : 90);
  const centring = top ? `${-width / 2} -5` : `-5 ${-width / 2}`;
  return `translate(${(a[0] + b[0]) / 2} ${(a[1] + b[1]) / 2}) rotate(${degrees}) scale(${scale}) translate(${centring})`;
}

function tagSize(card, red) {
  const [badge, word] = [card.certain ? 13 : 17, 4.6 * colourWord(card.colour, red).length + 2];
  return { badge, word, width: badge + 5 * card.number + word + 1 };
}

function readingTag(card, red) {
  const { badge, word, width } = tagSize(card, red);
  const ink = colourWord(card.colour, red);
  return svg("g", { transform: onEdge(card, width, true) },
    svg("rect", { width, height: 10, rx: 2, fill: "#fff", stroke: "#222", "stroke-width": 0.4 }),
    svg("rect", { width: badge, height: 10, rx: 2, fill: card.certain ? "#1e1b26" : "#ffc83c" }),
    svg("text", { x: badge / 2, y: 5, fill: card.certain ? "#fff" : "#000" }, `${card.id}${card.certain ? "" : "?"}`),
    symbols(card, red, { transform: `translate(${badge + 0.7 + 2.4 * card.number} 5) scale(0.2)` }),
    svg("text", { x: width - word / 2 - 0.5, y: 4.6, fill: INKS[ink], textLength: word - 2, lengthAdjust: "spacingAndGlyphs" }, ink));
}

function letterTag(card, indices) {
  return svg("g", { transform: onEdge(card, 10 * indices.length, false) }, indices.flatMap((index, order) => [
    svg("rect", { y: 10 * order, width: 10, height: 10, rx: 2, fill: setColour(index) }),
    svg("text", { x: 5, y: 10 * order + 5 }, setLetter(index)),
  ]));
}

const sized = (corners, at, children) => svg("g", { transform: `translate(${at}) scale(${0.02 * sizeOf(corners)})` }, children);

function placeMark(corners, kind, lines) {
  return [polygon(corners, kind), sized(corners, centre(corners), lines.map((line, index) =>
    svg("text", { y: 9 * index - 4.5 * (lines.length - 1), fill: "#fff", stroke: "#000", "stroke-width": 1.6, "paint-order": "stroke" }, line)))];
}

function chosenMark({ corners }) {
  const lowest = corners.reduce((best, corner) => (corner[0] + corner[1] > best[0] + best[1] ? corner : best));
  const at = centre([lowest, lowest, lowest, lowest, centre(corners)]);
  return [polygon(corners, "halo"), polygon(corners, "chosen"), sized(corners, at, [
    svg("circle", { r: 8, fill: "#5638b8", stroke: "#fff", "stroke-width": 1.5 }),
    svg("path", { d: "M-4 0-1 3 4-3", fill: "none", stroke: "#fff", "stroke-width": 2, "stroke-linecap": "round" }),
  ])];
}

// It sits in the card's lower left corner, which symbols and tags leave free.
function markOn({ corners, colour, certain }) {
  const corner = corners.reduce((best, each) => (each[1] - each[0] > best[1] - best[0] ? each : best));
  const at = centre([corner, corner, corner, corner, centre(corners)]);
  return sized(corners, at, [
    colourMark(colour, [0, 0], 19),
    !certain && svg("text", { class: "colour-mark", x: 12, fill: "#ffc83c", stroke: "#000", "stroke-width": 1.6, "paint-order": "stroke" }, "?"),
  ]);
}

function art(view, { red, sets, alone, lettered, chosen, tags, outlined }) {
  const setsOf = (card) => sets.flatMap((ids, index) => (ids.includes(card.id) && (alone ?? index) === index ? [index] : []));
  const outline = (card, [first] = setsOf(card)) => [
    first !== undefined && polygon(card.corners, "marked", `stroke:${setColour(first)}`),
    (!card.certain || first === undefined && outlined) && polygon(card.corners, card.certain ? "" : "doubtful"),
  ];
  const lit = view.cards.filter((card) => setsOf(card).length || chosen.includes(card.id)).map((card) => `M${card.corners.join("L")}Z`);
  return [
    view.area?.length && polygon(view.area, "area"),
    (view.faceDown ?? []).map((corners) => placeMark(corners, "face-down", ["face", "down"])),
    (view.unread ?? []).map((corners) => placeMark(corners, "unread", ["not", "read"])),
    alone !== null && svg("path", { class: "shade", d: `M0,0H${view.width}V${view.height}H0Z${lit.join("")}` }),
    view.cards.map((card) => outline(card)),
    view.cards.filter((card) => chosen.includes(card.id)).map(chosenMark),
    tags && view.cards.map((card) => readingTag(card, red)),
    view.cards.map(markOn),
    lettered && view.cards.map((card) => setsOf(card).length > 0 && letterTag(card, setsOf(card))),
  ];
}

// What can be tapped stays the same element from frame to frame, or a tap that began on it would be lost.
function keepTargets(layer, targets) {
  const old = new Map([...layer.children].map((element) => [element.key, element]));
  for (const { key, tag, attributes, act } of targets) {
    const element = old.get(key) ?? layer.appendChild(svg(tag));
    old.delete(key);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.key = key;
    element.onclick = act;
    element.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      act();
    };
  }
  for (const element of old.values()) element.remove();
}

const tappable = (key, corners, label, act, more) =>
  ({ key, tag: "polygon", act, attributes: { points: corners.join(" "), role: "button", tabindex: 0, "aria-label": label, ...more } });

// `sets` are lists of ids. `alone` is the index of the one to show, with the rest of the picture shaded.
export function drawOverlay(element, view, options = {}) {
  const { red = view.red, sets = [], alone = null, lettered = true, chosen = [], tags = true, outlined = tags, marks = true, onCard, onReading, onUnread } = options;
  if (element.layers?.[0].parentNode !== element) {
    element.layers = [svg("g", { class: "art", "aria-hidden": true }), svg("g", { class: "targets" }), svg("g", { class: "targets" })];
    element.prepend(...element.layers);
  }
  element.setAttribute("viewBox", `0 0 ${view.width} ${view.height}`);
  const [drawing, places, readings] = element.layers;
  const look = { red, sets, alone, lettered, chosen, tags, outlined };
  const cards = view.cards.map((card) => [card.id, card.number, card.colour, card.filling, card.shape, card.certain, card.corners]);
  redrawFor(drawing, [cards, view.area, view.faceDown, view.unread, look, marks], () => marks && art(view, look));
  keepTargets(places, [
    ...(onUnread ? view.unread : []).map((corners, index) => tappable(`unread ${index}`, corners, "A place that was not read", () => onUnread(corners))),
    ...(onCard ? view.cards : []).map((card) =>
      tappable(card.id, card.corners, `Card ${card.id}: ${card.name}`, () => onCard(card), { "aria-pressed": chosen.includes(card.id) })),
  ]);
  keepTargets(readings, (onReading ? view.cards : []).map((card) => {
    const { width } = tagSize(card, red);
    return { key: card.id, tag: "rect", act: () => onReading(card), attributes: { width, height: 10, transform: onEdge(card, width, true) } };
  }));
}

export const placesOf = ({ cards, unread, faceDown }) => [...cards.map((card) => card.corners), ...unread, ...faceDown];

// Fill a stage, which holds a picture and its overlay, with the part that has cards, or else with the `whole`.
export function closeUp(stage, table, whole = false) {
  const { width, height } = table;
  const places = whole ? [] : placesOf(table);
  const margin = 0.3 * Math.max(...places.map(sizeOf));
  const [[left, right], [top, bottom]] = [width, height].map((size, axis) => {
    const along = places.flat().map((corner) => corner[axis]);
    return places.length ? [Math.max(0, Math.min(...along) - margin), Math.min(size, Math.max(...along) + margin)] : [0, size];
  });
  const [across, down] = [right - left, bottom - top];
  const shares = { shape: across / down, left: left / across, top: top / down, width: width / across, height: height / down };
  for (const [name, share] of Object.entries(shares)) stage.style.setProperty(`--${name}`, share);
  return stage;
}

// Where a tap fell, as fractions of the element.
export function tapped(element, event) {
  const box = element.getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
}
