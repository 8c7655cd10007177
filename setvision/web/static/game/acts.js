// The host's actions. They go one at a time and in order, so a slow link cannot let an older one undo a newer.

import { request } from "../api.js";
import { showProblem } from "../dom.js";
import { spendTap } from "../taps.js";
import { state } from "./state.js";

const ACT_SECONDS = 8;

let queue = Promise.resolve();
const waiting = new Map();

// It names the game that this screen shows, unless `fields` name the one that a dialog was opened in.
// Resolves to whether it was done.
export async function attempt(path, fields, seconds) {
  try {
    await request(path, { game: state.board.game, ...fields }, seconds);
    showProblem(null);
    return true;
  } catch ({ message }) {
    showProblem(message);
    return false;
  }
}

// The same action asked for again before its answer is done once, unless it `repeats`.
export function act(asked, { repeats = false } = {}) {
  const fields = { game: state.board.game, ...asked };
  const key = JSON.stringify(fields);
  if (waiting.has(key) && !repeats) return waiting.get(key);
  if (!repeats) spendTap();
  queue = queue.then(() => attempt("/page/act", fields, ACT_SECONDS)).finally(() => waiting.delete(key));
  waiting.set(key, queue);
  return queue;
}
