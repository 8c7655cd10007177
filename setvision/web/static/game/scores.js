// The ruling and the scores, which every screen shows.

import { celebrate } from "../confetti.js";
import { button, clockText, html, redraw, setText, showBanner } from "../dom.js";
import { watch } from "./state.js";

const SIZES = [1, 0.88, 0.77, 0.67, 0.58, 0.5, 0.42, 0.35];

// What is wrong, if this screen cannot be trusted or the referee cannot see.
export function alarmOf({ board, lost }) {
  return lost ? { ...lost, tone: "unsure" } : board?.alarm ?? null;
}

export const banner = html("div", { id: "banner", class: "banner", role: "status" });

// The words shrink to fit, so that what lies below does not move under a finger.
function fit() {
  const fits = (size) => {
    banner.style.setProperty("--size", size);
    return banner.scrollHeight <= banner.clientHeight;
  };
  SIZES.some(fits);
}
new ResizeObserver(fit).observe(banner);

// An old "Play on." must never stand while the game is out of sight.
watch((state) => [alarmOf(state) ?? state.board.banner, !alarmOf(state) && state.board.players.some(({ won }) => won)], ({ tone, headline, detail }, isWon) => {
  const isCountdown = tone === "plain" && (headline + detail).replace(/\d/g, "") === banner.textContent.replace(/\d/g, "");
  banner.setAttribute("aria-live", isCountdown ? "off" : "polite"); // Or a screen reader would talk over every second.
  showBanner(banner, isWon ? `${tone} won` : tone, headline, detail);
  fit();
});

function tile({ name, score, wins, out, seat, waits, won }, holder, you, onPlayer) {
  const parts = [
    html("bdi", { title: name, style: `--letters:${Math.max(...name.split(" ").map((word) => word.length))}` }, name),
    html("b", { class: "figures" }, String(score)),
    html("small", {}, won ? "★ winner" : out ? "sits out" : waits ? `waits ${waits}` : wins ? `won ${wins}` : ""),
  ];
  const marks = { class: ["tile", name === holder && "holder", name === you && "you", out && "out", waits && "waiting", won && "winner"].filter(Boolean).join(" ") };
  return onPlayer && seat ? button(parts, () => onPlayer(name), marks) : html("div", marks, parts);
}

// Not for a game that was over when this screen opened.
let wasOver = true;
watch(({ board }) => [board.phase === "over", board.players.some(({ won }) => won)], (over, isWon) => {
  if (isWon && !wasOver) celebrate();
  wasOver = over && (isWon || wasOver);
});

// How long the game has run.
export function gameClock(tag) {
  const element = html(tag, { class: "figures" });
  watch(({ time }) => [clockText(time)], (text) => setText(element, text));
  return element;
}

// `onPlayer` makes each score a button.
export function scoreboard(onPlayer = null) {
  const element = html("div", { id: "scores" });
  const rival = html("div", { class: "tile" }, html("bdi", {}, "Time"), gameClock("b")); // Of someone who plays alone.
  watch(({ board, you }) => [board.players, board.holder, you], (players, holder, you) => {
    const tiles = [...players.map((player) => tile(player, holder, you, onPlayer)), ...(players.length === 1 ? [rival] : [])];
    element.dataset.rows = tiles.length > 4 ? 2 : 1;
    element.style.setProperty("--columns", Math.ceil(tiles.length / element.dataset.rows));
    redraw(element, tiles);
  });
  watch(({ lost }) => [Boolean(lost)], (stale) => element.classList.toggle("stale", stale));
  return element;
}

// Such as a full disk.
export const warnings = html("div", { id: "game-warnings", class: "stack", role: "status" });
watch(({ board }) => [board.warnings], (texts) => redraw(warnings, texts.map((text) => html("p", { class: "note unsure" }, text))));
