// The second step: who plays. Also what the host can do for one player.

import { request } from "../api.js";
import { button, html, redraw, reporting } from "../dom.js";
import { act } from "./acts.js";
import { closeSheet, openSheet } from "./sheet.js";
import { people, state, update, watch } from "./state.js";

const MOST_PLAYERS = 8;
const NAME = { name: "player", maxlength: 40, required: "", autocomplete: "off", autocapitalize: "words", enterkeyhint: "done" };

const closing = (fields) => () => {
  closeSheet();
  act(fields);
};

function confirmRemoval(player) {
  openSheet(`Remove ${player}?`, html("div", { class: "row" },
    button("Keep", closeSheet), button("Remove", closing({ action: "remove-player", player }), { class: "danger" })));
}

export function openPlayer(player) {
  const newName = html("input", { ...NAME, value: player, "aria-label": "A new name" });
  const rename = (event) => {
    event.preventDefault();
    closing({ action: "rename-player", player, name: newName.value })();
  };
  openSheet(player, [
    state.board.started && html("div", { class: "row" },
      button("Give a point", closing({ action: "adjust", player, points: 1 })),
      button("Take a point", closing({ action: "adjust", player, points: -1 })),
      button("Wrong call", closing({ action: "wrong-call", player }))),
    html("form", { class: "entry", onsubmit: rename }, newName, html("button", {}, "Rename")),
    button("Remove from the game", () => confirmRemoval(player), { class: "danger" }),
  ]);
}

const list = html("ul", { id: "player-list" });
const name = html("input", { ...NAME, "aria-label": "A player's name", placeholder: "A player's name" });

async function add(event) {
  event.preventDefault();
  const typed = name.value;
  name.value = "";
  if (await act({ action: "add-player", name: typed })) update({ seating: typed.trim() });
  else name.value ||= typed;
}

const form = html("form", { class: "entry", onsubmit: add }, name, html("button", { class: "primary" }, "Add"));

watch(({ board, seating }) => [people(board).map(({ name, buzzer }) => ({ name, buzzer })), seating], (players, seating) => {
  form.hidden = players.length >= MOST_PLAYERS;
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

export const playersPanel = html("div", { class: "stack" }, form, list,
  html("div", { class: "aside" },
    html("p", { class: "quiet" }, "A take goes to the seat that the hand came from. Phones as buzzers are optional."),
    button("Buzzers", openInvitation)));
