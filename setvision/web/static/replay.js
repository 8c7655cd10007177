// The dialog that replays a take, and lets the host rule on it.

import { request } from "./api.js";
import { button, byId, html, redraw, row } from "./dom.js";

const OVERRULES = { "It was a set": "set", "Not a set": "not-set", Void: "void", "Cards back": "back" };

function player({ frames, buzzes }, dialog) {
  const picture = html("img", { class: "wide", alt: "The replay" });
  const clock = html("p");
  const slider = html("input", { type: "range", min: 0, max: frames.length - 1, value: 0, "aria-label": "Frame" });
  const buzzed = buzzes.map((buzz) => `${buzz.player} at ${buzz.time.toFixed(2)} s`).join(", ");
  let timer = null;
  const show = (index, speed) => {
    clearTimeout(timer);
    index = (index + frames.length) % frames.length;
    slider.value = index;
    picture.src = frames[index].picture;
    clock.textContent = `${frames[index].time.toFixed(2)} s. ${buzzed ? `Buzzes: ${buzzed}.` : "Nobody buzzed."}`;
    const gap = (frames[index + 1]?.time ?? frames[index].time + 1) - frames[index].time;
    if (speed) timer = setTimeout(() => show(index + 1, speed), (1000 * gap) / speed);
  };
  const step = (by, speed) => () => show(Number(slider.value) + by, speed);
  slider.oninput = step(0);
  dialog.onclose = () => clearTimeout(timer);
  show(0, 1);
  return [picture, slider, clock,
    row(button("Back", step(-1)), button("Play", step(0, 1)), button("Slow", step(0, 0.25)), button("Forward", step(1)))];
}

export async function openDispute(call, players, act) {
  const dialog = byId("replay");
  const replay = await request("/page/replay", { call: call.number }).catch((error) => error);
  const overrule = (fields) => () => {
    dialog.close();
    act({ action: "overrule", call: call.number, ...fields });
  };
  redraw(dialog,
    html("h1", {}, `Take ${call.number}`),
    replay.frames ? player(replay, dialog) : html("p", {}, replay.message),
    row(players.map(({ name }) => button(`Award to ${name}`, overrule({ outcome: "set", player: name })))),
    row(Object.entries(OVERRULES).map(([text, outcome]) => button(text, overrule({ outcome })))),
    row(button("Close", () => dialog.close(), { class: "primary" })));
  dialog.showModal();
}
