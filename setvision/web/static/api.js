// Requests to the server. A failure throws an Error with a sentence to show, and its `status` if the server answered.

import { alone, send } from "./place.js";

export const UNREACHABLE = alone ? { headline: "This device is not keeping up.", detail: "Wait a moment, or reload the page." }
  : { headline: "Cannot reach the computer.", detail: "Check the Wi-Fi, and that setvision is running." };
export const LOST = `${UNREACHABLE.headline} ${UNREACHABLE.detail}`;
const FAILED = "Something went wrong. Try again.";

// A body makes it a POST: a Blob or a bitmap as it is, anything else as JSON. `signal` can cancel it.
export async function request(path, body, seconds = 25, signal = undefined) {
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  const timer = !alone && setTimeout(stop, 1000 * seconds); // With no network between, a late answer still comes.
  signal?.addEventListener("abort", stop);
  // Without "no-store", identical long polls from two tabs queue behind each other.
  const options = { signal: stopper.signal, cache: "no-store" };
  const isWhole = body instanceof Blob || (alone && body instanceof ImageBitmap);
  if (body !== undefined) Object.assign(options, { method: "POST", body: isWhole ? body : JSON.stringify(body) });
  let response, answer;
  try {
    response = await send(path, options);
    answer = await response.json();
  } catch {
    throw new Error(LOST);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
  if (!response.ok) throw Object.assign(new Error(answer.error ?? FAILED), { status: response.status });
  return answer;
}
