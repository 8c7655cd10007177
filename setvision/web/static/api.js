// Requests to the server. A failure throws an Error with a sentence to show.

export const LOST = "Cannot reach the computer. Check the Wi-Fi, and that setvision is running.";

export async function request(path, body, seconds = 25) {
  const options = { signal: AbortSignal.timeout(1000 * seconds) };
  if (body !== undefined) Object.assign(options, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) });
  let response, answer;
  try {
    response = await fetch(path, options);
    answer = await response.json();
  } catch {
    throw new Error(LOST);
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}
