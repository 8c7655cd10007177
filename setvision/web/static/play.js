// A player's screen: the ruling, the scores and a buzzer.

import { request } from "./api.js";
import { followBoard } from "./board.js";
import { keepAwake } from "./camera.js";
import { byId, reporting } from "./dom.js";

// The tab remembers its own seat, and the browser the last one, so that a closed tab loses nothing.
let seat = JSON.parse(sessionStorage.seat ?? localStorage.seat ?? "null");

async function join(name) {
  byId("join").player.value = name;
  seat = await request("/page/join", { name, key: seat?.key });
  sessionStorage.seat = localStorage.seat = JSON.stringify(seat);
  showSeated(true);
  byId("buzz").focus();
}

function showSeated(seated) {
  [byId("join").hidden, byId("seated").hidden] = [seated, !seated];
  byId("buzz").ariaLabel = `Buzz for ${seat?.name}`;
  keepAwake(seated);
}

const send = (path) => reporting(() => request(path, { key: seat.key }).catch((error) => {
  if (error.status === 403) showSeated(false);
  throw error;
}));

byId("join").onsubmit = reporting((event) => {
  event.preventDefault();
  return join(event.target.player.value);
});
// A touch buzzes as it lands, not as it lifts. A click with no pointer is the keyboard's.
byId("buzz").onpointerdown = send("/page/buzz");
byId("buzz").onclick = (event) => event.detail === 0 && send("/page/buzz")();
byId("claim").onclick = send("/page/claim");

let greeted = false;
followBoard((board) => {
  const listed = board.players?.some((player) => player.name === seat?.name);
  if (seat) byId("join").player.value ||= seat.name;
  if (listed && !greeted && sessionStorage.seat) reporting(join)(seat.name);
  greeted = true;
});
