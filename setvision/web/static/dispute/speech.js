// Rulings and questions, spoken. Only this device's own voices are used: the others send the words to a server.

import { button } from "../dom.js";

const synthesis = window.speechSynthesis;
const MUTED_KEY = "muted";
const APPLES_OWN = /^(Samantha|Daniel|Karen|Moira|Rishi|Tessa)/;

let muted = remembered();

// Safari throws on any use of storage when cookies are blocked.
function remembered(value) {
  try {
    if (value !== undefined) localStorage.setItem(MUTED_KEY, value ? "yes" : "");
    return Boolean(localStorage.getItem(MUTED_KEY));
  } catch {
    return Boolean(value);
  }
}

const languageOf = (voice) => voice.lang.replace("_", "-"); // Android writes en_GB.

// Apple lists joke voices by name before its real ones, and Safari calls every one of them the default.
function localVoice() {
  const voices = (synthesis?.getVoices() ?? []).filter((voice) => voice.localService && /^en\b/.test(languageOf(voice)));
  const [defaults, known] = [voices.filter((voice) => voice.default), voices.filter((voice) => APPLES_OWN.test(voice.name))];
  const best = defaults.length === 1 ? defaults : known.length ? known : voices;
  return best.find((voice) => languageOf(voice).toLowerCase() === navigator.language.toLowerCase()) ?? best[0];
}

export const isMuted = () => muted;

// New words cut off the old ones, which the table has moved past.
export function speak(text) {
  const voice = localVoice();
  if (muted || !voice) return;
  synthesis.cancel();
  synthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: languageOf(voice) }));
}

export function muteButton() {
  const element = button("Mute", () => {
    muted = remembered(!muted);
    element.setAttribute("aria-pressed", muted);
    synthesis?.cancel();
  }, { "aria-pressed": muted });
  return element;
}

// iOS speaks only after it has once been asked to during a tap.
function unlock() {
  if (muted || !localVoice()) return;
  if (!synthesis.speaking) speak("");
  document.removeEventListener("click", unlock);
}

synthesis?.getVoices(); // Chromium starts to load them when first asked.
document.addEventListener("click", unlock);
