// The host's side of a game: takes, players, seats and house rules.

import { request } from "./api.js";
import { followBoard } from "./board.js";
import { face } from "./cards.js";
import { button, byId, html, redraw, reporting, row } from "./dom.js";
import "./filming.js";
import { tapped } from "./overlay.js";
import { openDispute } from "./replay.js";

let board = { players: [], calls: [] };
let movingSeat = null;

const act = reporting((fields) => request("/page/act", fields));
const names = () => board.players.map((player) => player.name);
const setPlayers = (list) => act({ action: "players", names: list });

function callItem(call) {
  const answers = call.tone === "unsure"
    ? [["Yes", "set"], ["No", "not-set"]].map(([text, outcome]) => button(text, () => act({ action: "overrule", call: call.number, outcome })))
    : names().map((player) => button(player, () => act({ action: "assign", call: call.number, player })));
  return html("li", { class: call.question ? "open" : "" },
    row(html("b", {}, `${call.number}. ${call.headline}`), html("span", {}, call.cards.map(face)),
      button("Replay", () => openDispute(call, board.players, act))),
    call.question && [html("p", {}, call.question), row(answers)]);
}

function playerItem({ name }, index) {
  const others = names().filter((other) => other !== name);
  return html("li", {}, row(html("bdi", {}, name),
    button("Wrong call", () => act({ action: "wrong-call", player: name })),
    index > 0 && button("Up", () => setPlayers([...others.slice(0, index - 1), name, ...others.slice(index - 1)])),
    button("Remove", () => setPlayers(others))));
}

function drawSeats() {
  redraw(byId("seats"), board.players.map(({ name, seat: [x, y] }) => button(name, (event) => {
    event.stopPropagation();
    movingSeat = movingSeat === name ? null : name;
    drawSeats();
  }, { "aria-pressed": movingSeat === name, style: `left:${100 * x}%;top:${100 * y}%;translate:${-100 * x}% ${-100 * y}%` })));
}

function drawRules() {
  const form = byId("rules");
  const look = JSON.stringify([board.rules, names()]);
  if (form.look === look || !board.rules) return;
  form.look = look;
  for (const [key, value] of Object.entries(board.rules)) {
    if (form.elements[key]) form.elements[key][typeof value === "boolean" ? "checked" : "value"] = value;
  }
  const waits = new Map(Object.entries(board.rules.handicap));
  redraw(byId("handicaps"), names().map((name) => html("label", {}, html("bdi", {}, name), " waits ",
    html("input", { type: "number", min: 0, max: 3600, step: "any", value: waits.get(name) ?? 0, "data-player": name }), " seconds after a deal")));
}

byId("rules").onchange = ({ target }) => {
  const waits = [...byId("handicaps").querySelectorAll("input")].map((input) => [input.dataset.player, Number(input.value)]);
  const value = { checkbox: target.checked, number: Number(target.value) }[target.type] ?? target.value;
  act({ action: "rules", rules: target.name ? { [target.name]: value } : { handicap: Object.fromEntries(waits) } });
};
byId("rules").onsubmit = (event) => event.preventDefault();
byId("add-player").onsubmit = async (event) => {
  event.preventDefault();
  await setPlayers([...names(), event.target.player.value]);
  event.target.reset();
};
byId("game-stage").onclick = (event) => {
  const [x, y] = tapped(byId("game-stage"), event);
  if (movingSeat) act({ action: "seat", player: movingSeat, x, y });
  movingSeat = null;
  drawSeats();
};
byId("invitation").ontoggle = reporting(async ({ target }) => {
  const { address, code, lan } = await request("/page/invitation");
  Object.assign(target.querySelector("img"), { src: code, hidden: !lan });
  target.querySelector("p").textContent = lan ? "Players scan this and give a name." : 'For phones, start the server with "--lan".';
  target.querySelector("a").href = address;
});
for (const action of ["claim", "undo", "end", "next"]) byId(action).onclick = () => act({ action });

followBoard((latest) => {
  board = { players: [], calls: [], ...latest };
  [byId("end").hidden, byId("next").hidden] = [Boolean(board.over), !board.over];
  byId("deck").textContent = board.deck ?? "";
  redraw(byId("calls"), [...board.calls].sort((a, b) => Boolean(b.question) - Boolean(a.question) || b.number - a.number).map(callItem));
  redraw(byId("player-list"), board.players.map(playerItem));
  drawSeats();
  drawRules();
});
