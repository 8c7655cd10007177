// The dialog that replays a take, says who was first, and lets the host rule on it.

import { request } from "../api.js";
import { button, html, openDialog, redraw, row, setText } from "../dom.js";
import { act } from "../game/acts.js";
import { callersOf, state, watch } from "../game/state.js";
import { player } from "./player.js";
import { showRuling } from "./ruling.js";

const OVERRULES = { set: "It was a set", "not-set": "Not a set", back: "Put the cards back", void: "It did not count" };

let drawChoices = null;
watch(({ board }) => [board.game, board.calls, callersOf(board)], () => drawChoices?.());

export async function openReplay(call) {
  if (document.querySelector("dialog.replay")) return;
  const { game } = state.board;
  const finding = html("p", { class: "finding", role: "status" }, "Loading the replay…");
  const [stage, awards, tools, overrules, cards] = [html("div", { class: "stage-side" }), html("div"), html("div"), html("div"), html("div")];
  const more = html("details", {}, html("summary", {}, "Look closer, or change the ruling"), tools, overrules, cards);
  let playing = null;

  const rule = (action, fields) => async () => {
    if (await act({ action, game, call: call.number, ...fields })) dialog.close();
  };
  // They follow the game, since another screen may rule meanwhile, or start the next game.
  drawChoices = () => {
    const now = state.board.game === game && state.board.calls[call.number - 1];
    redraw(overrules, now && row(now.overrules.map((outcome) => button(OVERRULES[outcome], rule("overrule", { outcome })))));
    if (!now) return redraw(awards, html("p", { class: "note" }, "Another game has begun, so this stays as it is."));
    // To be given a wrong take is no award: it moves the penalty.
    const giving = ["not-set", "early"].includes(now.outcome) ? "It was " : "Award to ";
    const isTheirs = (name) => name === now.player && (now.tone === "set" || now.outcome === "not-set");
    return redraw(awards, row(callersOf(state.board).filter((name) => !isTheirs(name)).map((name) => button([giving, html("bdi", {}, name)], rule("award", { player: name }), { class: "award" }))));
  };
  drawChoices();
  const dialog = html("dialog", { class: "replay", "aria-label": `Replay: ${call.headline}` },
    html("header", {}, html("h1", {}, html("bdi", {}, call.headline)), button("Close", () => dialog.close())),
    finding, html("div", { class: "parts" }, stage, html("div", {}, awards, more)));
  dialog.addEventListener("close", () => {
    playing?.close();
    drawChoices = null;
    dialog.remove();
  });
  document.body.append(dialog);
  openDialog(dialog);

  async function load() {
    try {
      const replay = await request("/page/replay", { game, call: call.number });
      if (!dialog.isConnected) return;
      setText(finding, replay.finding);
      playing = player(replay);
      redraw(stage, playing.element);
      redraw(tools, playing.tools);
    } catch (error) {
      setText(finding, error.message);
      more.open = Boolean(error.status); // The cards are then all that there is to see.
      redraw(stage, !error.status && row(button("Try again", () => {
        redraw(stage);
        load();
      })));
    }
  }
  await load();
  showRuling(cards, call, game);
}
