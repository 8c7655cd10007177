// A shower of cards, for a game that is won or a drill that is finished.

import { FEATURES, face } from "./cards.js";
import { html } from "./dom.js";

const PIECES = 28;
const LASTS_MS = 4000;

const anyCard = () => Object.fromEntries(Object.entries(FEATURES).map(([feature, values]) => [feature, values[Math.floor(Math.random() * values.length)]]));

export function celebrate() {
  const pieces = Array.from({ length: PIECES }, (_, index) => {
    const piece = face(anyCard());
    piece.setAttribute("style", `left:${(100 * index) / PIECES - 2}%;animation-delay:${1.2 * Math.random()}s;--turn:${900 * Math.random() - 450}deg`);
    return piece;
  });
  const shower = document.body.appendChild(html("div", { class: "confetti", "aria-hidden": true }, pieces));
  setTimeout(() => shower.remove(), LASTS_MS);
}
