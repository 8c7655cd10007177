// The dialog that replays a take, says who was first, and lets the host rule on it.

import { request } from "../api.js";
import { button, html, openDialog, redraw, row, setText } from "../dom.js";
import { player } from "./player.js";
import { showRuling } from "./ruling.js";

const OVERRULES = { "It was a set": "set", "Not a set": "not-set", "Cards back": "back", "Does not count": "void" };

// `act` resolves to false if the action failed.
export async function openReplay(call, players, act) {
  if (document.querySelector("dialog.replay")) return;
  const finding = html("p", { class: "finding", role: "status" }, "Loading the replay…");
  const [stage, cards, failure] = [html("div"), html("div"), html("p", { class: "failure", role: "alert" })];
  let playing = null;

  // To be given a wrong take is no award: it moves the penalty.
  const giving = ["not-set", "early"].includes(call.outcome) ? "It was " : "Award to ";
  const rule = (action, fields) => async () => {
    if (await act({ action, call: call.number, ...fields }) === false) setText(failure, "That was not done. Try again.");
    else dialog.close();
  };
  const dialog = html("dialog", { class: "replay", "aria-label": `Replay of take ${call.number}` },
    html("header", {}, html("div", {}, html("h1", {}, `Take ${call.number}`), html("span", { class: "quiet" }, call.headline)), button("Close", () => dialog.close())),
    finding, stage,
    row(players.filter(({ seat }) => seat).map(({ name }) => button([giving, html("bdi", {}, name)], rule("award", { player: name }), { class: "award" }))),
    row(Object.entries(OVERRULES).filter(([, outcome]) => outcome !== call.outcome).map(([text, outcome]) => button(text, rule("overrule", { outcome })))),
    failure, cards);
  dialog.addEventListener("close", () => {
    playing?.close();
    dialog.remove();
  });
  document.body.append(dialog);
  openDialog(dialog);

  async function load() {
    try {
      const replay = await request("/page/replay", { call: call.number });
      if (!dialog.isConnected) return;
      setText(finding, replay.finding);
      playing = player(replay);
      redraw(stage, playing.element);
    } catch (error) {
      setText(finding, error.message);
      redraw(stage, !error.status && row(button("Try again", () => {
        redraw(stage);
        load();
      })));
    }
  }
  await load();
  showRuling(cards, call);
}
