// Players watch the cards, so each new ruling is heard too: as a tune, and on the host's screen in words.

import { audioContext, useSound } from "../device.js";
import { isMuted, speak } from "../dispute/speech.js";
import { alone } from "../place.js";
import { state, watch } from "./state.js";

const TUNES_HZ = { set: [660, 880, 1320], wrong: [220, 165, 165], unsure: [520, 520, 620] };
const NOTE_SECONDS = 0.12;

export function playTune(tone) {
  if (isMuted()) return;
  useSound();
  const audio = audioContext();
  if (audio.state !== "running") return;
  (TUNES_HZ[tone] ?? []).forEach((frequency, index) => {
    const note = new OscillatorNode(audio, { frequency });
    note.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
    note.start(audio.currentTime + index * NOTE_SECONDS);
    note.stop(audio.currentTime + (index + 0.9) * NOTE_SECONDS);
  });
}

export function announce({ aloud }) {
  // The first tap wakes the sound.
  document.addEventListener("pointerup", audioContext, { once: true });
  watch(({ open, board }) => [!isMuted() && (open || board.started)], (isHeard) => isHeard && useSound());
  let heard = null;
  watch(({ board }) => [board.said], (said) => {
    const news = heard ? said.filter(({ id }) => !heard.includes(id)) : [];
    heard = said.map(({ id }) => id);
    if (!news.length || !state.board.started) return;
    playTune(news[news.length - 1].tone);
    if (aloud) speak(news.map(({ words }) => words).join(" "));
  });
  watch(({ lost }) => [Boolean(lost)], (lost) => {
    if (!lost || !aloud || state.board.phase !== "playing") return;
    playTune("unsure");
    speak(alone ? state.lost.headline : "I cannot reach the computer.");
  });
}
