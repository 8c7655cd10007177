// A player's screen: the ruling, the scores and a buzzer.

import { followBoard } from "./board.js";
import { keepAwake } from "./device.js";
import { listeningSign } from "./dispute/listening.js";
import { muteButton } from "./dispute/speech.js";
import { button, byId, html, redraw, setText } from "./dom.js";
import { attempt } from "./game/acts.js";
import { serverTime } from "./game/clock.js";
import { evidence } from "./game/evidence.js";
import { openGuess } from "./game/guess.js";
import { buzzerKey } from "./game/joining.js";
import { alarmOf, banner, scoreboard } from "./game/scores.js";
import { openPage } from "./game/sheet.js";
import { announce } from "./game/sounds.js";
import { state, update, watch } from "./game/state.js";

const BUZZ_SECONDS = 3;
const PRESSED_MS = 700; // The server waits a moment for earlier buzzes that are still on their way.

const buzzer = byId("buzz");
const sign = html("div", { id: "listening" });
const send = (path, fields) => attempt(path, { key: buzzerKey(), ...fields }, BUZZ_SECONDS);

async function buzz(event) {
  const press = event.timeStamp;
  navigator.vibrate?.(30);
  update({ press });
  await send("/page/buzz", { at: serverTime(press) });
  setTimeout(() => state.press === press && update({ press: null }), PRESSED_MS);
}

// A touch buzzes as it lands, not as it lifts. A click with no pointer is the keyboard's.
buzzer.onpointerdown = buzz;
buzzer.onclick = (event) => event.detail === 0 && buzz(event);
buzzer.oncontextmenu = (event) => event.preventDefault();

function standing(now) {
  const { board, you, press } = now;
  if (alarmOf(now) || !board.mayBuzz) return ["off", board.phase === "over" && !now.lost ? "The game is over" : "Wait"];
  if (board.holder) return board.holder === you ? ["yours", "Take your cards"] : ["off", "Someone was quicker"];
  if (board.players.some(({ name, out }) => name === you && out)) return ["off", "You sit out until the next set"];
  return press ? ["pressed", "Buzzed…"] : ["ready", ""];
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

const mute = muteButton();
watch(({ board }) => [board.phase === "over", board.mayGuess], (over, mayGuess) => redraw(byId("extras"),
  over ? button("Report", () => openPage("The report", "/page/report"), { class: "primary" }) : button("No set?", () => send("/page/claim")),
  mayGuess && button("Name the card", () => openGuess([], (_, card) => send("/page/guess", { card })), { class: "primary" }),
  mute,
  button("Not me", () => update({ changing: true }))));

watch(({ board }) => [board.listening], (listening) => listeningSign(sign, listening));

byId("joining").before(banner);
byId("seated").prepend(scoreboard());
byId("seated").append(sign, evidence);
announce({ aloud: false });
followBoard(buzzerKey);
