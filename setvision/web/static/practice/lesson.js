// What a set is, by tapping. Nothing needs reading: a hand points, the rows are pictures, and the words are spoken.

import { face } from "../cards.js";
import { celebrate } from "../confetti.js";
import { rulingCard } from "../dispute/ruling.js";
import { speak } from "../dispute/speech.js";
import { button, html, redraw, setText, showBanner, svg } from "../dom.js";
import { playTune } from "../game/sounds.js";
import { spendTap } from "../taps.js";
import { cardButton } from "./drill.js";

/** @typedef {{ card: { name: string }, isSet: boolean, reason: string, evidence: object }} Option */
/** @typedef {{ words: string, pair: object[], options: Option[] }} Step */

const HAND = "M9 13V3.5a2 2 0 0 1 4 0V10l6 1.2c1.3.3 2 1.3 1.8 2.6L19.5 22h-10L4 15c-1.3-2 1-3.6 2.7-2.2L9 15z";

const hand = () => svg("svg", { class: "hand", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: HAND }));

/**
 * @param {{ steps: Step[], red: string }} lesson
 * @param {{ leave: () => void, again: () => void }} ways `again` leads on to a drill.
 */
export function playLesson({ steps, red }, { leave, again }) {
  const [dots, body] = [html("div", { class: "dots", role: "img" }), html("div", { class: "stack" })];
  const [words, outcome] = [html("p", { class: "lesson-words", role: "status" }), html("div", { class: "says stack" })];
  const bar = html("div", { class: "drill-bar" }, button("Back", leave), html("h1", { class: "progress" }, "What is a set?"), dots);
  let turn = 0;

  /** @param {string} text */
  function say(text) {
    setText(words, text);
    speak(text);
  }

  /** @param {Option | null} tried The hand shows the way in the first step, and after a wrong try. */
  function draw(tried) {
    const { pair, options } = steps[turn];
    const shown = (/** @type {object} */ card) => html("div", { class: tried ? `card ${tried.isSet ? "right" : "wrong"}` : "card" }, face(card, { red }));
    const choice = (/** @type {Option} */ option) => html("div", { class: "choice" },
      cardButton(option.card, { red }, () => pick(option), { disabled: option === tried ? "" : null }), option.isSet && (tried || !turn) && hand());
    dots.setAttribute("aria-label", `Step ${turn + 1} of ${steps.length}`);
    redraw(dots, steps.map((_, index) => html("i", { class: index <= turn ? "done" : "" })));
    redraw(body,
      html("div", { class: "cards pair" }, pair.map(shown), tried ? shown(tried.card) : html("span", { class: "gap" }, "?"),
        tried && html("b", { class: `stamp ${tried.isSet ? "set" : "wrong"}`, "aria-hidden": true }, tried.isSet ? "✓" : "✕")),
      tried?.isSet ? button([hand(), "→"], next, { class: "primary onward", "aria-label": "Next" })
        : html("div", { class: "cards", role: "group", "aria-label": "Which card makes a set?" }, options.map(choice)));
    redraw(outcome, tried && rulingCard(tried.evidence));
    if (document.activeElement === document.body) body.querySelector("button:enabled")?.focus({ preventScroll: true });
  }

  /** @param {Option} option */
  function pick(option) {
    spendTap();
    playTune(option.isSet ? "set" : "wrong");
    say(option.reason);
    draw(option);
  }

  function begin() {
    say(steps[turn].words);
    draw(null);
  }

  function next() {
    turn += 1;
    if (turn < steps.length) return begin();
    spendTap();
    say("All the same, or all different. That is a set!");
    const made = steps.map(({ pair, options }) => [...pair, ...options.filter(({ isSet }) => isSet).map(({ card }) => card)]);
    redraw(body, showBanner(html("div"), "set won", "You can find a set!", ""), button([hand(), "Try ten more"], again, { class: "primary onward wordy" }));
    redraw(outcome, html("div", { class: "learnt" }, made.map((cards) => html("div", { class: "example" }, cards.map((card) => face(card, { red }))))));
    return celebrate();
  }

  begin();
  return html("div", { class: "desk lesson" }, html("div", { class: "lead stack" }, bar, words), html("div", { class: "picture" }, body), html("div", { class: "rest" }, outcome));
}
