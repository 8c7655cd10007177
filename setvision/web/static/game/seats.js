// Players' names round the picture. A tap on a name chooses that player, and a tap on the picture seats them.

import { button, html, redraw } from "../dom.js";
import { act } from "./acts.js";
import { people, state, update, watch } from "./state.js";

export const seats = html("div", { id: "seats" });

const seated = new Set();

// The next player who has not been seated from this screen, so that a whole table is seated with one tap each.
export const nextToSeat = () => people(state.board).find(({ name }) => !seated.has(name))?.name ?? null;

export function seatAt([x, y]) {
  if (!state.seating) return;
  act({ action: "move_seat", player: state.seating, x, y });
  seated.add(state.seating);
  update({ seating: state.board.started ? null : nextToSeat() });
}

const PLACES = {
  "top left": [0, 0], top: [0.5, 0], "top right": [1, 0], left: [0, 0.5], right: [1, 0.5], "bottom left": [0, 1], bottom: [0.5, 1], "bottom right": [1, 1],
};

// For those who cannot tap the picture.
export const seatChoice = (player, onSeat) => html("details", {}, html("summary", {}, "Move their seat"),
  html("div", { class: "seat-places" }, Object.entries(PLACES).map(([words, [x, y]]) =>
    button(words, () => onSeat(x, y), { style: `grid-area:${2 * y + 1}/${2 * x + 1}`, "aria-label": `${player} sits at the ${words} of the picture` }))));

function label({ name, seat: [x, y] }, movable, chosen) {
  const style = `left:${100 * x}%;top:${100 * y}%;transform:translate(${-100 * x}%,${-100 * y}%)`;
  if (!movable) return html("bdi", { style }, name);
  return button(html("bdi", {}, name), (event) => {
    event.stopPropagation();
    update({ seating: name });
  }, { style, "aria-pressed": chosen });
}

watch(({ board, step, seating }) => [people(board).map(({ name, seat }) => ({ name, seat })), step, seating],
  (players, step, seating) => {
    seats.classList.toggle("seating", Boolean(seating)); // The place that is wanted may be under another name.
    redraw(seats, players.map((player) => label(player, step === "players", player.name === seating)));
  });
