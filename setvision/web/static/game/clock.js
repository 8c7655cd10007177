// The server's clock, as seen from this device. Buzzes and frames are stamped with it, so a slow link cannot reorder them.

import { request } from "../api.js";

const TRIPS_KEPT = 150;
const TRIPS_TO_START = 50;
const DRIFT = 1e-4; // Two cheap clocks part by at most this many seconds a second.
const SLEEP_SECONDS = 0.05; // Trips disagree by less when a clock merely moves in steps, as on Windows.
const WALL_SLACK = 0.002; // Browsers round their clocks.

let trips = [];
let offset = null;
let syncing = false;

const seconds = () => performance.now() / 1000;

// A request cannot arrive before it is sent, nor its answer, so each trip bounds the offset from both sides.
// The quickest way there and the quickest way back need not be in the same trip.
function bounds() {
  const now = seconds();
  const low = Math.max(...trips.map((trip) => trip.low - DRIFT * (now - trip.at)));
  const high = Math.min(...trips.map((trip) => trip.high + DRIFT * (now - trip.at)));
  return [low - WALL_SLACK, high + WALL_SLACK];
}

function learn(asked, { received, sent, wall }) {
  const at = seconds();
  const trip = { at, low: sent - at, high: received - asked };
  trips = [...trips.slice(1 - TRIPS_KEPT), trip];
  let [low, high] = bounds();
  if (low - high > SLEEP_SECONDS) { // A clock stood still while its device slept.
    [trips, low, high] = [[trip], trip.low, trip.high];
    synchronise();
  }
  // Trips cannot tell a slow way there from a slow way back. The time of day can, where the two devices agree on it.
  const byTimeOfDay = sent + (Date.now() / 1000 - wall) - at;
  offset = low <= byTimeOfDay && byTimeOfDay <= high ? byTimeOfDay : (low + high) / 2;
}

// A request whose answer carries the server's clock.
export async function timedRequest(path, patienceSeconds) {
  const asked = seconds();
  const { clock, ...answer } = await request(path, undefined, patienceSeconds);
  learn(asked, clock);
  return answer;
}

export async function synchronise() {
  if (syncing) return;
  syncing = true;
  try {
    while (trips.length < TRIPS_TO_START) await timedRequest("/page/clock", 3);
  } catch {
    // The board says that the link is down, and asks for this again when it is back.
  } finally {
    syncing = false;
  }
}

// Seconds on the server's clock for a time from performance.now() or an event. Null until the server has answered.
export const serverTime = (milliseconds) => (offset === null ? null : milliseconds / 1000 + offset);
