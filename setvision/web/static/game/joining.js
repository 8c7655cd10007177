// Whose buzzer this is. The server knows it by a key, which outlives a reload, a new name and a resumed game.

import { request } from "../api.js";
import { button, byId, html, redraw, reporting, setText } from "../dom.js";
import { remembered } from "./memory.js";
import { closeSheet, openSheet } from "./sheet.js";
import { people, state, update, watch } from "./state.js";

const HAS_A_BUZZER = 409;

// A tab remembers its own seat, and the browser the last one, so that a closed tab loses nothing.
const [tabSeat, lastSeat] = [remembered("seat"), remembered("seat", "localStorage")];

const seat = () => tabSeat.value ?? lastSeat.value;
export const buzzerKey = () => seat()?.key ?? "";

const join = reporting(async (name, anyway = false) => {
  try {
    const joined = await request("/page/join", { name, key: buzzerKey(), anyway });
    tabSeat.set(joined);
    lastSeat.set(joined);
    update({ you: joined.asking ? null : joined.name, asking: joined.asking, changing: false });
    byId("buzz").focus();
  } catch (error) {
    if (error.status !== HAS_A_BUZZER) throw error;
    openSheet(error.message, [html("p", {}, "Use this phone too? If you are someone else with that name, pick another."), html("div", { class: "row" },
      button("No", closeSheet),
      button("Use this phone", () => {
        closeSheet();
        join(name, true);
      }, { class: "primary" }))]);
  }
});

byId("join").onsubmit = (event) => {
  event.preventDefault();
  join(event.target.player.value);
};

watch(({ board }) => [people(board).map(({ name, buzzer }) => ({ name, buzzer }))], (players) => {
  byId("join").player.placeholder = players.length ? "Or type your name" : "Your name";
  redraw(byId("names"), players.map(({ name, buzzer }) =>
    button([html("bdi", {}, name), buzzer && html("span", { class: "chip" }, "has a buzzer")], () => join(name))));
});

watch(({ board }) => [board.limits.letters], (letters) => (byId("join").player.maxLength = letters));

function whyUnseated(asking) {
  if (asking) return `The host is being asked to add ${seat().name}. If you are in the game already, pick your name.`;
  return seat()?.asking ? `The host did not add ${seat().name}. Pick your name.` : "This buzzer is no longer in the game. Pick your name to join again.";
}

watch(({ you, asking, changing }) => [you, asking, changing], (you, asking, changing) => {
  if (you) tabSeat.set({ key: buzzerKey(), name: you });
  byId("joining").hidden = Boolean(you) && !changing;
  byId("seated").hidden = !byId("joining").hidden;
  document.querySelector("main").classList.toggle("seated", !byId("seated").hidden);
  byId("unseated").hidden = Boolean(you) || !(tabSeat.value || asking);
  setText(byId("unseated"), whyUnseated(asking));
  const free = people(state.board).some(({ name, buzzer }) => name === tabSeat.value?.name && !buzzer);
  if (!you && free) join(tabSeat.value.name); // The server was started afresh with the same players.
});
