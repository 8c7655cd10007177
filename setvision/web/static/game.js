// The Game tab. It feeds the server's game with pictures and actions, and draws what the server says of it.

import { followBoard } from "./board.js";
import { keepAwake } from "./device.js";
import { listeningSign } from "./dispute/listening.js";
import { byId, html, reporting } from "./dom.js";
import { followOtherCamera, resumeFilming } from "./filming.js";
import { lastPlayers } from "./game/again.js";
import "./game/alarm.js";
import { cameraButtons } from "./game/cameras.js";
import { evidence } from "./game/evidence.js";
import { openPlayer } from "./game/players.js";
import { pointing } from "./game/pointing.js";
import { contest, newcomer, offers, question } from "./game/questions.js";
import { banner, scoreboard, warnings } from "./game/scores.js";
import { panels, steps } from "./game/setup.js";
import { announce } from "./game/sounds.js";
import { stage, status } from "./game/stage.js";
import { update, watch } from "./game/state.js";
import { lastCall, takes } from "./game/takes.js";
import { toolbar } from "./game/toolbar.js";
import { onTab } from "./tabs.js";

const view = byId("game-view");
const sign = html("div", { id: "listening" });

let touched = false;
const isUntouched = () => !touched && !location.hash;
for (const name of ["pointerdown", "keydown", "change", "drop", "paste"]) document.addEventListener(name, () => (touched = true), true);

view.append(
  html("h1", { class: "unseen" }, "Game"),
  steps,
  html("div", { class: "column" }, scoreboard(openPlayer), html("div", { id: "table", class: "stack" }, stage, status, pointing, cameraButtons, sign)),
  html("div", { class: "column" }, banner, warnings, question, contest, newcomer, offers, lastCall, evidence, panels, takes),
  toolbar,
);

watch(({ step }) => [step], (step) => (view.dataset.step = step ?? "play"));
// A take that was refused is the one that gets argued over, so the picture makes room for its cards.
watch(({ board }) => [Boolean(board.lastCard) || (board.ruling?.caption === "" && board.banner.tone !== "set")], (refused) => {
  for (const part of [view, evidence]) part.classList.toggle("disputed", refused);
});
watch(({ board }) => [board.listening], (listening) => listeningSign(sign, listening));
watch(({ board, open }) => [open && board.started], (wanted) => keepAwake(wanted, "game"));
watch(({ filmsHere }) => [filmsHere], (filming) => document.body.classList.toggle("filming", Boolean(filming)));

onTab("game", (open) => {
  document.body.classList.toggle("in-game", open);
  update({ open });
});
// A page that is opened on no tab goes to the game, if one is on or the family has played before.
watch(({ board }) => [board.started], async (started) => {
  if (isUntouched() && (started || (await lastPlayers()).length) && isUntouched()) location.replace(new URL("#game", location.href));
});
announce({ aloud: true });
followBoard();
followOtherCamera();
reporting(resumeFilming)();
