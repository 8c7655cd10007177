// The play area: a box over the picture, whose corners and middle can be dragged.

import { html } from "../dom.js";
import { act } from "./acts.js";
import { state, watch } from "./state.js";

const LEAST_SIDE = 0.15;
const KEY_STEP = 0.02;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// Which of [left, top, right, bottom] each corner moves.
const CORNERS = { "top left": [0, 1], "top right": [2, 1], "bottom right": [2, 3], "bottom left": [0, 3] };

let box = null;
let held = 0; // While a drag or its answer is under way, the server's older box is not drawn.

const within = (value, least, most) => Math.min(Math.max(value, least), most);

function moved(from, sides, [dx, dy]) {
  const [left, top, right, bottom] = from;
  if (!sides) {
    const [x, y] = [within(dx, -left, 1 - right), within(dy, -top, 1 - bottom)];
    return [left + x, top + y, right + x, bottom + y];
  }
  const limits = [[0, right - LEAST_SIDE], [0, bottom - LEAST_SIDE], [left + LEAST_SIDE, 1], [top + LEAST_SIDE, 1]];
  return from.map((side, index) => (sides.includes(index) ? within(side + (index % 2 ? dy : dx), ...limits[index]) : side));
}

function place(to) {
  box = to;
  const [left, top, right, bottom] = box.map((side) => 100 * side);
  areaBox.style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
}

async function choose() {
  held += 1;
  const done = await act({ action: "choose_area", box }, { repeats: true });
  held -= 1;
  if (!done && state.sight?.area) place(state.sight.area);
}

const dragging = (sides) => ({
  onpointerdown(down) {
    down.stopPropagation();
    const [handle, from, picture] = [down.currentTarget, box, areaBox.parentElement.getBoundingClientRect()];
    held += 1;
    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = (move) =>
      place(moved(from, sides, [(move.clientX - down.clientX) / picture.width, (move.clientY - down.clientY) / picture.height]));
    handle.onlostpointercapture = (event) => {
      event.stopPropagation();
      handle.onpointermove = handle.onlostpointercapture = null;
      held -= 1;
      if (box !== from) choose();
    };
  },
  onkeydown(event) {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    place(moved(box, sides, ARROWS[event.key].map((way) => way * KEY_STEP)));
    choose();
  },
});

export const areaBox = html("div", { id: "area", hidden: "", ...dragging(null) }, Object.entries(CORNERS).map(([name, sides]) =>
  html("button", { type: "button", class: name, "aria-label": `The play area's ${name} corner`, ...dragging(sides) })));

watch(({ step, sight, board, filmsHere }) => [step === "camera" && Boolean(filmsHere || board.camera) && sight?.area], (area) => {
  if (held) return;
  areaBox.hidden = !area;
  if (area) place(area);
});
