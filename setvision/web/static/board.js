// Follow the game, which the server holds, so that a reload loses nothing. The server answers at least once a
// second even when nothing changes, and so silence means that it cannot be reached.

import { UNREACHABLE } from "./api.js";
import { showProblem, sleep } from "./dom.js";
import { synchronise, timedRequest } from "./game/clock.js";
import { state, update } from "./game/state.js";
import { alone } from "./place.js";

const SILENCE_MS = alone ? 6000 : 1800; // A worker answers nothing while it reads a photo.
const PATIENCE_SECONDS = 4;
const RETRY_MS = 500;

let watchdog = null;

function expectNews() {
  clearTimeout(watchdog);
  if (!document.hidden) watchdog = setTimeout(() => update({ lost: UNREACHABLE }), SILENCE_MS);
}

// A hidden tab leaves the browser's few connections to the tabs in use.
const inView = () => new Promise((resolve) => {
  if (document.hidden) document.addEventListener("visibilitychange", resolve, { once: true });
  else resolve();
});

// `buzzerKey` gives a buzzer's key, and `state.you` is then the player whom it belongs to, or null.
export async function followBoard(buzzerKey = () => "") {
  document.addEventListener("visibilitychange", expectNews);
  expectNews();
  for (;;) {
    await inView();
    const [seen, key] = [state.lost ? "" : state.board?.version ?? "", buzzerKey()];
    let news;
    try {
      news = await timedRequest(`/page/board?${new URLSearchParams({ seen, key })}`, PATIENCE_SECONDS);
    } catch (error) {
      if (!state.board) showProblem(error.message); // There is no banner yet to say it.
      update({ lost: error.status ? { headline: "This screen is cut off.", detail: error.message } : UNREACHABLE });
      await sleep(RETRY_MS);
      continue;
    }
    if (state.lost && !state.board) showProblem(null);
    expectNews();
    synchronise();
    const { you, asking, time, ...board } = news;
    update({ lost: null, time, ...(board.version !== seen && { board }), ...(key === buzzerKey() && { you, asking }) });
  }
}
