// The cards of the latest ruling. Once the banner has moved on, a caption says which take they were.

import { showRuling } from "../dispute/ruling.js";
import { html, setText } from "../dom.js";
import { watch } from "./state.js";

const caption = html("p", { class: "quiet" });
const cards = html("div");

export const evidence = html("div", { id: "evidence" }, caption, cards);

// A take that was refused is the one that gets argued over, so its cards come first.
watch(({ board }) => [board.ruling?.caption === "" && board.banner.tone !== "set"], (refused) => evidence.classList.toggle("disputed", refused));

watch(({ board }) => [board.ruling, board.game], (ruling, game) => {
  evidence.hidden = !ruling;
  setText(caption, ruling?.caption ?? "");
  showRuling(cards, ruling && { number: ruling.number, outcome: ruling.outcome }, game);
});
