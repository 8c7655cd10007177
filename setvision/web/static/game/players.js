// The second step: who plays. Also what the host can do for one player.

import { request } from "../api.js";
import { button, html, redraw, reporting, setText } from "../dom.js";
import { alone } from "../place.js";
import { act } from "./acts.js";
import { seatChoice } from "./seats.js";
import { closeSheet, openSheet } from "./sheet.js";
import { callersOf, namesOf, people, state, update, watch } from "./state.js";

const NAME = { name: "player", required: "", autocomplete: "off", autocapitalize: "words", enterkeyhint: "done" };

// The action is for the game that the dialog was opened in.
const closing = (fields, game = state.board.game) => () => {
  closeSheet();
  act({ ...fields, game });
};

function confirmRemoval(player) {
  openSheet(`Remove ${player}?`, html("div", { class: "row" },
    button("Keep", closeSheet), button("Remove", closing({ action: "remove_player", player }), { class: "danger" })));
}

export function openPlayer(player) {
  const { board } = state;
  const [hasPlayed, staysOn] = [callersOf(board), namesOf(board)].map((names) => names.includes(player));
  const newName = html("input", { ...NAME, maxlength: board.limits.letters, value: player, "aria-label": "A new name" });
  const rename = (event) => {
    event.preventDefault();
    closing({ action: "rename_player", player, name: newName.value }, board.game)();
  };
  openSheet(player, [
    board.started && hasPlayed && html("div", { class: "row" },
      button("Give a point", closing({ action: "adjust", player, points: 1 })),
      button("Take a point", closing({ action: "adjust", player, points: -1 })),
      board.allowed.includes("wrong_call") && button("Wrong call", closing({ action: "wrong_call", player }))),
    board.phase === "over" && html("p", { class: "quiet" }, staysOn ? "A new name, or leaving, is for the next game." : "They are not in the next game under this name."),
    staysOn && [
      html("form", { class: "entry", onsubmit: rename }, newName, html("button", {}, "Rename")),
      seatChoice(player, (x, y) => closing({ action: "move_seat", player, x, y }, board.game)()),
      button("Remove from the game", () => confirmRemoval(player), { class: "danger" }),
    ],
  ]);
}

const list = html("ul", { id: "player-list" });
const name = html("input", { ...NAME, "aria-label": "A player's name", placeholder: "A player's name" });

let adding = Promise.resolve(true);

// Resolves to false if the name in the box was refused, and is back in it.
export function addTypedName() {
  const typed = name.value.trim();
  name.value = "";
  if (!typed) return adding.then(() => !name.value);
  adding = act({ action: "add_player", name: typed }).then((added) => {
    if (added) update({ seating: typed });
    else name.value ||= typed;
    return added;
  });
  return adding;
}

function add(event) {
  event.preventDefault();
  addTypedName();
}

const form = html("form", { class: "entry", onsubmit: add }, name, html("button", { class: "primary" }, "Add"));
const full = html("p", { class: "note", role: "status" });

watch(({ board, seating }) => [people(board).map(({ name, buzzer }) => ({ name, buzzer })), seating, board.limits], (players, seating, limits) => {
  [form.hidden, name.maxLength] = [players.length >= limits.players, limits.letters];
  full.hidden = !form.hidden;
  setText(full, `The table is full: ${limits.players} players is the most. Remove one to add another.`);
  redraw(list, players.map(({ name, buzzer }) => html("li", {},
    html("bdi", { title: name }, name),
    buzzer && html("span", { class: "chip" }, "buzzer"),
    button("Seat", () => {
      update({ seating: name });
      window.scrollTo({ top: 0, behavior: "smooth" });
    }, { "aria-label": `Seat ${name}`, "aria-pressed": name === seating }),
    button("Edit", () => openPlayer(name), { "aria-label": `Edit ${name}` }))));
});

export const openInvitation = reporting(async () => {
  const { address, code, lan } = await request("/page/invitation");
  openSheet("Buzzers", [
    lan && html("img", { class: "code", src: code, alt: "The QR code for players" }),
    html("p", {}, lan ? "Players scan this on the same Wi-Fi, and pick their name. If the browser warns, they choose to go on."
      : "Phones cannot join, because setvision was started for this computer only. Its window says how to let them in."),
    html("a", { class: "button", href: address, target: "_blank" }, "Open a buzzer here"),
  ]);
});

export const playersPanel = html("div", { class: "stack" }, form, full, list,
  html("div", { class: "aside" },
    html("p", { class: "quiet" }, "The point goes to the seat that the hand came from. ",
      alone ? "Buzzers on other phones need setvision on a computer." : "Phones as buzzers are optional."),
    !alone && button("Buzzers", openInvitation)));
