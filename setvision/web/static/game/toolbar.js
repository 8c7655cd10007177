// The buttons along the bottom. In play they keep their places, so that the host need not look.

import { muteButton } from "../dispute/speech.js";
import { button, html, redraw } from "../dom.js";
import { alone } from "../place.js";
import { startLesson } from "../practice/menu.js";
import { act } from "./acts.js";
import { nextGame } from "./again.js";
import { openInvitation } from "./players.js";
import { openStep, stepButtons } from "./setup.js";
import { closeSheet, openPage, openSheet } from "./sheet.js";
import { state, watch } from "./state.js";

const openReport = ({ number }) => openPage(`Game ${number}`, `/page/report?game=${number}`);

function openMenu() {
  const { game, games, allowed } = state.board;
  const closing = (then) => () => {
    closeSheet();
    then();
  };
  openSheet("More", [
    html("div", { class: "menu" },
      button("Camera", closing(() => openStep("camera"))),
      button("Players and seats", closing(() => openStep("players"))),
      button("Rules", closing(() => openStep("rules"))),
      !alone && button("Buzzers", openInvitation),
      muteButton(),
      button("What is a set?", closing(startLesson)),
      allowed.includes("end") && button("End the game", closing(() => act({ action: "end", game })), { class: "danger" })),
    html("h2", {}, "Reports"),
    [...games].reverse().map((each) => button([html("b", {}, `Game ${each.number}`), " ", html("span", { class: "quiet" }, each.summary)], () => openReport(each), { class: "report" })),
  ]);
}

function playButtons({ game, phase, allowed, undo, undoId, games }) {
  const action = (text, name, attributes, question = null) =>
    button(text, () => act({ action: name, game, question }), { disabled: allowed.includes(name) ? null : "", ...attributes });
  return [
    phase === "over" ? [
      button("Next game", () => nextGame(game), { class: "primary wide" }),
      button("Report", () => openReport(games[games.length - 1])),
    ] : [
      action("No set?", "claim_no_set"),
      action("Hint", "hint"),
      allowed.includes("resume") ? action("Go on", "resume", { class: "primary" }) : action("Pause", "pause"),
    ],
    action(["Undo", undo && html("small", {}, ` ${undo}`)], "undo", { class: "undo", title: undo && `Undo ${undo}` }, undoId),
    button("More", openMenu),
  ];
}

export const toolbar = html("div", { id: "toolbar" });

watch(({ step, board }) => [step, board.started, step ? [Boolean(board.camera), board.lineup.length] : [board.game, board.phase, board.allowed, board.undoId]], (step) => {
  redraw(toolbar, step ? stepButtons() : playButtons(state.board));
});
