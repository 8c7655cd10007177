// The cards of the latest ruling. Once the banner has moved on, a caption says which take they were.

import { face } from "../cards.js";
import { showRuling } from "../dispute/ruling.js";
import { html, redraw, setText } from "../dom.js";
import { watch } from "./state.js";

const caption = html("p", { class: "quiet" });
const cards = html("div");
const lastCard = html("div", { id: "last-card" });

export const evidence = html("div", { id: "evidence" }, caption, cards, lastCard);

watch(({ board }) => [board.ruling, board.game, board.lastCard, board.red], (ruling, game, last, red) => {
  evidence.hidden = !ruling && !last;
  setText(caption, last ? "The last card" : ruling?.caption ?? "");
  redraw(lastCard, last && face(last, { red }));
  showRuling(cards, ruling && { number: ruling.number, outcome: ruling.outcome }, game);
});
