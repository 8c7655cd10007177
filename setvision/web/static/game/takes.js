// Every call so far, with the deck and the clock.

import { face } from "../cards.js";
import { button, html, redraw, setText } from "../dom.js";
import { replay } from "./questions.js";
import { gameClock } from "./scores.js";
import { watch } from "./state.js";

const deck = html("span");
const list = html("ol", { id: "calls" });

watch(({ board }) => [board.deck], (text) => setText(deck, text));

watch(({ board }) => [board.calls, board.red], (calls, red) => redraw(list, [...calls].reverse().map((call) =>
  html("li", { class: call.tone },
    html("p", {}, html("span", { class: "quiet figures" }, `${call.number}`), html("bdi", { title: call.headline }, call.headline)),
    html("span", { class: "faces" }, call.cards.map((card) => face(card, { red }))),
    (call.cards.length > 0 || call.tone === "wrong") && button("Replay", () => replay(call), { "aria-label": `Replay ${call.number}` })))));

export const takes = html("div", { id: "takes", class: "stack" }, html("p", { class: "tally quiet" }, deck, gameClock("span")), list);
