// The Game tab. It feeds the server's game with pictures and actions, and draws what the server says of it.

import { followBoard } from "./board.js";
import { keepAwake } from "./device.js";
import { listeningSign } from "./dispute/listening.js";
import { byId, html, reporting } from "./dom.js";
import { followOtherCamera, resumeFilming } from "./filming.js";
import { ignoreDoubleTaps } from "./game/acts.js";
import "./game/alarm.js";
import { cameraButtons } from "./game/cameras.js";
import { evidence } from "./game/evidence.js";
import { openPlayer } from "./game/players.js";
import { pointing } from "./game/pointing.js";
import { offers, question } from "./game/questions.js";
import { banner, scoreboard, warnings } from "./game/scores.js";
import { panels, steps } from "./game/setup.js";
import { announce } from "./game/sounds.js";
import { stage, status } from "./game/stage.js";
import { update, watch } from "./game/state.js";
import { takes } from "./game/takes.js";
import { toolbar } from "./game/toolbar.js";
import { onTab } from "./tabs.js";

const view = byId("game-view");
const sign = html("div", { id: "listening" });

view.append(
  steps,
  html("div", { class: "column" }, scoreboard(openPlayer), html("div", { id: "table", class: "stack" }, stage, status, pointing, cameraButtons, sign)),
  html("div", { class: "column" }, banner, warnings, question, offers, evidence, panels, takes),
  toolbar,
);
ignoreDoubleTaps(view);

watch(({ step }) => [step], (step) => (view.dataset.step = step ?? "play"));
watch(({ board }) => [board.listening], (listening) => listeningSign(sign, listening));
watch(({ board, open }) => [open && board.started], (wanted) => keepAwake(wanted, "game"));
watch(({ filmsHere }) => [filmsHere], (filming) => document.body.classList.toggle("filming", Boolean(filming)));

onTab("game", (open) => {
  document.body.classList.toggle("in-game", open);
  update({ open });
});
announce({ aloud: true });
followBoard();
followOtherCamera();
reporting(resumeFilming)();
