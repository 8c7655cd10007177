// The handicap that these players' earlier games suggest.

import { request } from "../api.js";
import { button, html, redraw } from "../dom.js";
import { state } from "./state.js";

let asked = { about: null };

function suggestion(players) {
  const about = JSON.stringify([players, state.board.game, { ...state.board.rules, handicap: null }]);
  if (asked.about !== about) asked = { about, answer: request("/page/handicap", { players }).catch(() => (asked = { about: null })) };
  return asked.answer;
}

export function fairGame(players, inForce, apply) {
  const element = html("div", { id: "fair-game", class: "aside note", hidden: "" });
  suggestion(players).then(({ handicap, text }) => {
    if (!text) return;
    const waits = (given) => JSON.stringify(players.map((name) => new Map(Object.entries(given)).get(name) ?? 0));
    const suggested = Object.keys(handicap ?? {}).length > 0;
    element.hidden = false;
    element.classList.toggle("last", !suggested);
    redraw(element, html("p", {}, text), suggested && (waits(handicap) === waits(inForce)
      ? html("span", { class: "chip" }, "In use") : button("Use it", () => apply(handicap), { class: "primary" })));
  });
  return element;
}
