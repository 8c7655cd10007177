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
  act({ action: "seat", player: state.seating, x, y });
  seated.add(state.seating);
  update({ seating: state.board.started ? null : nextToSeat() });
}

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
    redraw(seats, step !== "camera" && players.map((player) => label(player, step === "players", player.name === seating)));
  });
