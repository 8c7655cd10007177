// The ruling and the scores, which every screen shows.

import { button, html, redraw, setText, showBanner } from "../dom.js";
import { watch } from "./state.js";

const SIZES = [1, 0.88, 0.77, 0.67, 0.58, 0.5, 0.42, 0.35];

// What is wrong, if this screen cannot be trusted or the referee cannot see.
export function alarmOf({ board, lost }) {
  if (!lost) return board?.alarm ?? null;
  const [, headline, detail] = lost.match(/^([^.]*\.?)\s*(.*)$/s);
  return { headline, detail, tone: "unsure" };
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
watch((state) => [alarmOf(state) ?? state.board.banner], ({ tone, headline, detail }) => {
  showBanner(banner, tone, headline, detail);
  fit();
});

function tile({ name, score, wins, out, seat }, holder, you, onPlayer) {
  const parts = [
    html("bdi", { title: name }, name),
    html("b", { class: "figures" }, String(score)),
    html("small", {}, out ? "sits out" : wins ? `won ${wins}` : ""),
  ];
  const marks = { class: ["tile", name === holder && "holder", name === you && "you", out && "out"].filter(Boolean).join(" ") };
  return onPlayer && seat ? button(parts, () => onPlayer(name), marks) : html("div", marks, parts);
}

// How long the game has run.
export function gameClock(tag) {
  const element = html(tag, { class: "figures" });
  watch(({ time }) => [Math.floor(time)], (seconds) => setText(element, `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`));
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
