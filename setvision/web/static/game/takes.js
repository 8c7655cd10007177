// Every call so far, with the deck and the clock.

import { face } from "../cards.js";
import { openReplay } from "../dispute/replay.js";
import { button, html, redraw, setText } from "../dom.js";
import { act } from "./acts.js";
import { gameClock } from "./scores.js";
import { watch } from "./state.js";

const deck = html("span");
const list = html("ol", { id: "calls" });

watch(({ board }) => [board.deck], (text) => setText(deck, text));

watch(({ board }) => [board.calls, board.red], (calls, red) => redraw(list, [...calls].reverse().map((call) =>
  html("li", { class: call.tone },
    html("p", {}, html("span", { class: "quiet figures" }, `${call.number}`), html("bdi", {}, call.headline, call.changed && html("small", {}, " Changed by the host"))),
    html("span", { class: "faces" }, call.cards.map((card) => face(card, { red }))),
    call.hasReplay && button("Replay", () => openReplay(call), { "aria-label": `Replay ${call.number}` })))));

export const takes = html("div", { id: "takes", class: "stack" }, html("p", { class: "tally quiet" }, deck, gameClock("span")), list);

// What a table says of the latest ruling. A wrong take's cards still go back.
export const lastCall = html("div", { id: "last-call", role: "group", "aria-label": "The last ruling" });

watch(({ board }) => [board.calls[board.calls.length - 1] ?? null, board.banner.call, board.game], (call, inBanner, game) => {
  lastCall.hidden = !call || !call.overrules.includes("void") || Boolean(call.question?.may_be_checking);
  if (lastCall.hidden) return;
  const outcome = call.outcome === "not-set" && call.overrules.includes("back") ? "back" : "void";
  redraw(lastCall,
    html("bdi", { class: "quiet" }, call.number === inBanner ? "" : call.headline),
    call.hasReplay && !call.question && !call.contest && button("Replay", () => openReplay(call)),
    call.outcome !== "back" && button("That didn't count", () => act({ action: "overrule", game, call: call.number, outcome })));
});
