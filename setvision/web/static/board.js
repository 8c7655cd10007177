// The ruling and the scores, which every screen shows. The server holds the game, so a reload loses nothing.

import { LOST, request } from "./api.js";
import { byId, html, redraw, showBanner, showProblem, sleep } from "./dom.js";

const TUNES_HZ = { set: [660, 880, 1320], wrong: [220, 165, 165], unsure: [520, 520, 620] };
const NOTE_SECONDS = 0.12;
let audio = null;

function play(tone) {
  if (!audio || byId("mute").ariaPressed === "true") return;
  (TUNES_HZ[tone] ?? []).forEach((frequency, index) => {
    const note = new OscillatorNode(audio, { frequency });
    note.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
    note.start(audio.currentTime + index * NOTE_SECONDS);
    note.stop(audio.currentTime + (index + 0.9) * NOTE_SECONDS);
  });
}

function draw(board) {
  const { tone, headline, detail } = board.banner ?? { tone: "", headline: "Referee a game", detail: "It starts when a camera films the table." };
  showBanner(byId("banner"), tone, headline, detail);
  byId("report").hidden = !board.over;
  redraw(byId("scores"), (board.players ?? []).map((player) => html("div", { class: player.name === board.holder ? "holder" : "" },
    html("bdi", {}, player.name), html("b", {}, player.score),
    html("span", { class: "quiet" }, [player.out && "sitting out", player.wins && `won ${player.wins}`].filter(Boolean).join(", ")))));
}

export async function followBoard(onChange) {
  let last = null;
  let lost = false;
  for (;;) {
    try {
      const board = await request(`/page/board?seen=${last && !lost ? last.version : ""}`);
      if (lost) showProblem(null);
      lost = false;
      if (board.calls?.length > last?.calls?.length) play(board.calls.at(-1).tone);
      if (JSON.stringify(board) !== JSON.stringify(last)) {
        draw(board);
        onChange(board);
      }
      last = board;
    } catch (error) {
      lost = true;
      showProblem(error.status ? error.message : `${LOST} Trying again.`);
      await sleep(1000);
    }
  }
}

// Browsers allow sound only after a tap.
document.addEventListener("click", () => (audio ??= new AudioContext()), { once: true });
byId("mute").onclick = ({ target }) => (target.ariaPressed = String(target.ariaPressed !== "true"));
