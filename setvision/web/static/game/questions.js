// What the referee asks of the host. One question shows at a time, the oldest first.

import { face } from "../cards.js";
import { openReplay } from "../dispute/replay.js";
import { button, html, redraw } from "../dom.js";
import { act } from "./acts.js";
import { openGuess } from "./guess.js";
import { namesOf, state, watch } from "./state.js";

export const replay = (call) => openReplay(call, state.board.players, act);

function answers(call, names) {
  const rule = (outcome) => () => act({ action: "overrule", call: call.number, outcome });
  if (call.question.kind === "was-set") return [button("Yes", rule("set")), button("No", rule("not-set"))];
  return names.map((player) => button(html("bdi", {}, player), () => act({ action: "assign", call: call.number, player }), { title: player }));
}

export const question = html("div", { id: "question", class: "note unsure", role: "group", "aria-label": "A question" });

watch(({ board }) => [board.calls.filter((call) => call.question), namesOf(board), board.red], ([call, ...others], names, red) => {
  question.hidden = !call;
  if (!call) return redraw(question);
  const choices = answers(call, names);
  redraw(question,
    html("div", { class: "asked" },
      html("p", {}, html("b", {}, call.question.text), others.length > 0 && html("small", {}, ` ${others.length} more to answer`)),
      html("span", { class: "faces" }, call.cards.map((card) => face(card, { red }))),
      button("Replay", () => replay(call))),
    html("div", { class: "answers", style: `--columns:${choices.length > 4 ? Math.ceil(choices.length / 2) : choices.length}` }, choices));
});

const guess = () => openGuess(namesOf(state.board), (player, card) => act({ action: "guess", player, card }));

// What can be done only at some moments of a game.
export const offers = html("div", { id: "offers", class: "row" });

watch(({ board }) => [board.mayGuess && namesOf(board).length > 0, board.allowed.includes("start")], (mayGuess, mayStart) => {
  offers.hidden = !mayGuess && !mayStart;
  redraw(offers,
    mayGuess && button("Name the face-down card", guess, { class: "primary" }),
    mayStart && button("Play with the cards that are there", () => act({ action: "start" })));
});
