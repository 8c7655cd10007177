// A family that has played before gets its players, seats, rules and camera back with one tap.

import { request } from "../api.js";
import { button, html, redraw } from "../dom.js";
import { act, attempt } from "./acts.js";
import { filmAsBefore } from "./cameras.js";
import { watch } from "./state.js";

const AGAIN_SECONDS = 8;

export const again = html("div", { id: "again", hidden: "" });

/** @returns {Promise<string[]>} Those of the latest stored game. */
export const lastPlayers = () => request("/page/last-players").then(({ players }) => players, () => []);

async function playAgain() {
  if (await attempt("/page/again", {}, AGAIN_SECONDS)) await filmAsBefore("here");
}

let asked = 0;

watch((/** @type {any} */ { board, open }) => [open && !board.started && !board.lineup.length], async (/** @type {boolean} */ isEmpty) => {
  const turn = (asked += 1);
  const players = isEmpty ? await lastPlayers() : [];
  if (turn !== asked) return;
  again.hidden = !players.length;
  redraw(again, button([html("b", {}, "Play again"), html("bdi", {}, players.join(", "))], playAgain, { class: "primary" }));
});

/**
 * End this game if it is not over, and film the next.
 * @param {string} game
 */
export async function nextGame(game) {
  const [ended, begun] = await Promise.all(["end", "next_game"].map((action) => act({ action, game })));
  if (ended && begun) await filmAsBefore();
}
