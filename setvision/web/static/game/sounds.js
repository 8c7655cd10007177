// Players watch the cards, so each new ruling is heard too: as a tune, and on the host's screen in words.

import { audioContext } from "../device.js";
import { isMuted, speak } from "../dispute/speech.js";
import { state, watch } from "./state.js";

const TUNES_HZ = { set: [660, 880, 1320], wrong: [220, 165, 165], unsure: [520, 520, 620] };
const NOTE_SECONDS = 0.12;

function play(tone) {
  const audio = audioContext();
  if (isMuted() || audio.state !== "running") return;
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
  let heard = null;
  watch(({ board }) => [board.said], (said) => {
    const news = heard ? said.filter(({ id }) => !heard.includes(id)) : [];
    heard = said.map(({ id }) => id);
    if (!news.length || !state.board.started) return;
    play(news[news.length - 1].tone);
    if (aloud) speak(news.map(({ words }) => words).join(" "));
  });
  watch(({ lost }) => [Boolean(lost)], (lost) => {
    if (!lost || !aloud || state.board.phase !== "playing") return;
    play("unsure");
    speak("I cannot reach the computer.");
  });
}
