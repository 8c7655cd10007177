// A player's screen: the ruling, the scores and a buzzer.

import { followBoard } from "./board.js";
import { openColours } from "./colours.js";
import { keepAwake } from "./device.js";
import { listeningSign } from "./dispute/listening.js";
import { muteButton } from "./dispute/speech.js";
import { button, byId, html, redraw, setText } from "./dom.js";
import { attempt } from "./game/acts.js";
import { serverTime } from "./game/clock.js";
import { evidence } from "./game/evidence.js";
import { openGuess } from "./game/guess.js";
import { buzzerKey } from "./game/joining.js";
import { onPress } from "./game/pressing.js";
import { alarmOf, banner, scoreboard } from "./game/scores.js";
import { closeSheet, openPage, openSheet } from "./game/sheet.js";
import { announce } from "./game/sounds.js";
import { state, update, watch } from "./game/state.js";

const BUZZ_SECONDS = 3;
const PRESSED_MS = 700; // The server waits a moment for earlier buzzes that are still on their way.

const buzzer = byId("buzz");
const sign = html("div", { id: "listening" });
const send = (path, fields) => attempt(path, { key: buzzerKey(), ...fields }, BUZZ_SECONDS);

async function buzz(press) {
  navigator.vibrate?.(30);
  update({ press });
  await send("/page/buzz", { at: serverTime(press) });
  setTimeout(() => state.press === press && update({ press: null }), PRESSED_MS);
}

onPress(buzzer, buzz);

function standing(now) {
  const { board, you, press } = now;
  const { out, waits, lostBuzz } = board.players.find(({ name }) => name === you) ?? {};
  if (board.phase === "over" && !now.lost) return ["off", "The game is over"];
  if (alarmOf(now) || !board.mayBuzz) return ["off", lostBuzz ? "Your buzz was cancelled. Wait" : "Wait"];
  if (waits) return ["off", `Wait ${waits} ${waits === 1 ? "second" : "seconds"}`];
  if (board.holder) return board.holder === you ? ["yours", "Take your cards"] : ["off", "Someone was quicker"];
  if (out) return ["off", "You sit out until the next set"];
  return press ? ["pressed", "Buzzed…"] : ["ready", lostBuzz ? "Your buzz was cancelled. Buzz again" : ""];
}

watch(standing, (look, words) => {
  buzzer.className = look;
  setText(byId("outcome"), words);
});

watch(({ you }) => [you], (you) => {
  setText(byId("whose"), you ?? "");
  buzzer.setAttribute("aria-label", `Buzz for ${you}`);
  keepAwake(Boolean(you), "buzzer");
});

function notMe() {
  closeSheet();
  update({ changing: true });
}

const openMenu = () => openSheet("More", html("div", { class: "menu" },
  byId("joining").querySelector("a").cloneNode(true), muteButton(), button("Not me", notMe)));

watch(({ board }) => [board.phase === "over", board.mayClaim, board.mayGuess], (over, mayClaim, mayGuess) => redraw(byId("extras"),
  over ? button("Report", () => openPage("The report", "/page/report"), { class: "primary" }) : button("No set?", () => send("/page/claim"), { disabled: mayClaim ? null : "" }),
  mayGuess && button("Name the card", () => openGuess([], (_, card) => send("/page/guess", { card })), { class: "primary" }),
  button("Colours", () => openColours({ asksInk: false })),
  button("More", openMenu)));

watch(({ board }) => [board.listening], (listening) => listeningSign(sign, listening));

byId("joining").before(banner);
byId("seated").prepend(scoreboard(), evidence);
byId("seated").append(sign);
announce({ aloud: false });
followBoard(buzzerKey);
