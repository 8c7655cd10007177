// Tapping cards on the live picture: one to correct it, or a take's worth for a verdict before they move.

import { face } from "../cards.js";
import { button, html, redraw } from "../dom.js";
import { editCard } from "../editor.js";
import { act } from "./acts.js";
import { state, update, watch } from "./state.js";

const clear = () => update({ chosen: [] });

function correct(card) {
  clear();
  const { red, game } = state.board;
  editCard(card, { red, onDone: (features) => act({ action: "correct", game, id: card.id, card: features }) });
}

export async function choose(card) {
  const before = state.chosen;
  if (before.length >= state.board.take) return;
  const chosen = before.some(({ id }) => id === card.id) ? before.filter(({ id }) => id !== card.id) : [...before, card];
  update({ chosen });
  if (chosen.length < state.board.take) return;
  await act({ action: "point_at", ids: chosen.map(({ id }) => id) });
  clear();
}

export const pointing = html("div", { id: "pointing" });

watch(({ chosen, board, step, sight }) => [
  chosen, board.take, board.red, !step && board.allowed.includes("point_at") && Boolean(sight), sight?.putBack.length > 0,
], (chosen, take, red, shown, puttingBack) => {
  pointing.hidden = !chosen.length && (!shown || puttingBack); // The ruling's cards need the room.
  redraw(pointing, chosen.length ? [
    chosen.map((card) => face(card, { red })),
    html("span", {}, chosen.length < take ? `Tap ${take - chosen.length} more` : ""),
    chosen.length === 1 && button("Correct it", () => correct(chosen[0])),
    button("Clear", clear),
  ] : html("span", { class: "quiet" }, `Tap ${take === 4 ? "four" : "three"} cards to check them, or one to correct it.`));
});

// A card that has left the table cannot be pointed at.
watch(({ sight }) => [sight?.cards.map(({ id }) => id) ?? []], (ids) => {
  if (state.chosen.some(({ id }) => !ids.includes(id))) queueMicrotask(clear);
});
