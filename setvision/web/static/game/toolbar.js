// The buttons along the bottom. In play they keep their places, so that the host need not look.

import { muteButton } from "../dispute/speech.js";
import { button, html, redraw } from "../dom.js";
import { act } from "./acts.js";
import { openInvitation } from "./players.js";
import { openStep, stepButtons } from "./setup.js";
import { closeSheet, openPage, openSheet } from "./sheet.js";
import { state, watch } from "./state.js";

const ALLOWED_AS = { claim: "claim_no_set", hint: "ask_hint" };

const openReport = ({ number }) => openPage(`Game ${number}`, `/page/report?game=${number}`);

function openMenu() {
  const { games, phase } = state.board;
  const closing = (then) => () => {
    closeSheet();
    then();
  };
  openSheet("More", [
    html("div", { class: "menu" },
      button("Camera", closing(() => openStep("camera"))),
      button("Players and seats", closing(() => openStep("players"))),
      button("Rules", closing(() => openStep("rules"))),
      button("Buzzers", openInvitation),
      muteButton(),
      phase !== "over" && button("End the game", closing(() => act({ action: "end" })), { class: "danger" })),
    html("h2", {}, "Reports"),
    [...games].reverse().map((game) => button([html("b", {}, `Game ${game.number}`), " ", html("span", { class: "quiet" }, game.summary)], () => openReport(game), { class: "report" })),
  ]);
}

function playButtons({ phase, allowed, undo, games }) {
  const action = (text, name, attributes) =>
    button(text, () => act({ action: name }), { disabled: allowed.includes(ALLOWED_AS[name] ?? name) ? null : "", ...attributes });
  return [
    phase === "over" ? [
      button("Next game", () => act({ action: "next" }), { class: "primary wide" }),
      button("Report", () => openReport(games[games.length - 1])),
    ] : [
      action("No set?", "claim"),
      action("Hint", "hint"),
      allowed.includes("resume") ? action("Go on", "resume", { class: "primary" }) : action("Pause", "pause"),
    ],
    action(["Undo", undo && html("small", {}, ` ${undo}`)], "undo", { class: "undo", title: undo && `Undo ${undo}` }),
    button("More", openMenu),
  ];
}

export const toolbar = html("div", { id: "toolbar" });

watch(({ step, board }) => [step, board.started, step ? [Boolean(board.camera), board.players.length] : [board.phase, board.allowed, board.undo, board.games.length]], (step) => {
  redraw(toolbar, step ? stepButtons() : playButtons(state.board));
});
