// Requests to the server. A failure throws an Error with a sentence to show, and its `status` if the server answered.

export const LOST = "Cannot reach the computer. Check the Wi-Fi, and that setvision is running.";
const FAILED = "Something went wrong on the computer. Try again.";

// A body makes it a POST: a Blob as it is, anything else as JSON. `signal` can cancel it.
export async function request(path, body, seconds = 25, signal = undefined) {
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  const timer = setTimeout(stop, 1000 * seconds);
  signal?.addEventListener("abort", stop);
  // Without "no-store", identical long polls from two tabs queue behind each other.
  const options = { signal: stopper.signal, cache: "no-store" };
  if (body !== undefined) Object.assign(options, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) });
  let response, answer;
  try {
    response = await fetch(path, options);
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
