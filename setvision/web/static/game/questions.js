// What the referee asks of the host. One question shows at a time: the newest, which is about the ruling shown.

import { face } from "../cards.js";
import { openReplay } from "../dispute/replay.js";
import { button, html, redraw } from "../dom.js";
import { act, attempt } from "./acts.js";
import { nextGame } from "./again.js";
import { openGuess } from "./guess.js";
import { openStep } from "./setup.js";
import { callersOf, state, update, watch } from "./state.js";

const TURN_AWAY_SECONDS = 5;

function answers({ number, question }, names, game) {
  const answer = (fields) => () => act({ game, question: question.id, call: number, ...fields });
  const rule = (outcome) => answer({ action: "overrule", outcome });
  return [
    ...(question.kind === "was-set" ? [button("Yes", rule("set")), button("No", rule("not-set"))]
      : names.map((player) => button(html("bdi", {}, player), answer({ action: "assign", player }), { title: player }))),
    ...(question.may_be_checking ? [button("Just checking", rule("void"), { class: "checking" })] : []),
  ];
}

// A call's cards stand beside what is said of it, since it may not be the banner's.
const asked = (call, red, words, notes, ...more) => html("div", { class: "asked" },
  html("p", {}, html("b", {}, html("bdi", {}, words)), notes.map((note) => note && html("small", {}, " ", html("bdi", {}, note)))),
  html("span", { class: "faces" }, call.cards.map((card) => face(card, { red }))), more);
const replayButton = (call) => button("Replay", () => openReplay(call));

export const question = html("div", { id: "question", class: "note unsure", role: "group", "aria-label": "A question" });

watch(({ board }) => [board.calls.filter((call) => call.question).reverse(), callersOf(board), board.red, board.game], ([call, ...others], names, red, game) => {
  question.hidden = !call;
  if (!call) return redraw(question);
  const choices = answers(call, names, game);
  const text = call.question.kind === "was-set" ? `Was that ${call.cards.length === 4 ? "an UltraSet" : "a set"}?` : call.question.text;
  redraw(question,
    asked(call, red, text, [call.contest?.finding, others.length > 0 && `${others.length} more to answer`], replayButton(call)),
    html("div", { class: choices.length > 4 ? "answers many" : "answers" }, choices));
});

// A finding changes no score, until the host taps. The argument may outlast one more take.
export const contest = html("div", { id: "contest", class: "note", role: "group", "aria-label": "Who was first" });

watch(({ board }) => [board.calls.slice(-2).filter((call) => call.contest && call.player).pop() ?? null, board.red, board.game], (call, red, game) => {
  contest.hidden = !call;
  redraw(contest, call && [
    asked(call, red, call.contest.finding, [`${call.player} has the point.`]),
    html("div", { class: "answers" }, call.contest.claimants.map((player) =>
      button(html("bdi", {}, `Award to ${player}`), () => act({ action: "award", game, call: call.number, player }), { class: "primary" })), replayButton(call)),
  ]);
});

async function admit(name) {
  if (!(await act({ action: "add_player", name }))) return;
  openStep("players");
  update({ seating: name });
}

// A name typed on a buzzer in mid-game may be a player's own, mistyped.
export const newcomer = html("div", { id: "newcomer", class: "note unsure", role: "group", "aria-label": "Someone wants to join" });

watch(({ board }) => [board.newcomers[0] ?? null], (name) => {
  newcomer.hidden = !name;
  redraw(newcomer, name && [
    html("p", {}, html("b", {}, html("bdi", {}, name), " wants to join. Is that a new player?")),
    html("div", { class: "answers" },
      button("Yes, add them", () => admit(name)),
      button("No", () => attempt("/page/turn-away", { name }, TURN_AWAY_SECONDS))),
  ]);
});

function guess() {
  const { game } = state.board;
  openGuess(callersOf(state.board), (player, card) => act({ action: "guess", game, player, card }));
}

// A game that nothing has filmed since it was opened again may be last week's.
const isLeft = (board) => board.unfilmed && board.phase !== "over" && board.calls.length > 0;

// What can be done only at some moments of a game.
export const offers = html("div", { id: "offers", class: "row" });

watch(({ board }) => [board.mayGuess && callersOf(board).length > 0, board.allowed.includes("start"), isLeft(board), board.game], (mayGuess, mayStart, left, game) => {
  offers.hidden = !mayGuess && !mayStart && !left;
  redraw(offers,
    mayGuess && button("Name the face-down card", guess, { class: "primary" }),
    mayStart && button("Play with the cards that are there", () => act({ action: "start" })),
    left && button("End this game, and start a new one", () => nextGame(game)));
});
