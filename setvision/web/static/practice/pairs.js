// Complete a pair: pick the card that makes a set with two others.

import { face } from "../cards.js";
import { html, redraw, setText } from "../dom.js";
import { Drill, cardButton } from "./drill.js";

const SHOWN_MS = 450; // The whole set stays this long, which also keeps a double tap out of the next round.

export function playPairs({ rounds }, terms) {
  const [pair, options] = [html("div", { class: "cards pair" }), html("div", { class: "cards options", role: "group", "aria-label": "Which is the third?" })];
  const drill = new Drill(terms, { board: html("div", { class: "stack" }, pair, options), onHint });
  let [turn, steps, refused, solved] = [0, 0, [], false];

  function pick({ id }) {
    const { table, answer } = rounds[turn];
    if (solved) return;
    if (id === answer) {
      solved = true;
      drill.note("set", "A set!");
      setTimeout(next, SHOWN_MS);
    } else {
      refused.push(id);
      drill.explain(table, [1, 2, id]);
    }
    draw();
  }

  function next() {
    if (turn + 1 === rounds.length) return drill.end(true, `${rounds.length} pairs`);
    [turn, steps, refused, solved] = [turn + 1, 0, [], false];
    drill.note("", "Which card makes a set with these two?");
    return draw();
  }

  function onHint() {
    const { hints } = rounds[turn];
    if (solved) return;
    if (steps < hints.length) [steps, drill.hints] = [steps + 1, drill.hints + 1];
    drill.note("", ...hints.slice(0, steps));
  }

  function draw() {
    const { table, answer } = rounds[turn];
    const shown = (card) => html("div", { class: solved ? "card right" : "card" }, face(card, table));
    setText(drill.progress, `Pair ${turn + 1} of ${rounds.length}`);
    redraw(pair, table.cards.slice(0, 2).map(shown), solved ? shown(table.cards[answer - 1]) : html("span", { class: "gap" }, "?"));
    redraw(options, table.cards.slice(2).map((card) => cardButton(card, table, () => pick(card), { disabled: refused.includes(card.id) ? "" : null })));
  }

  drill.note("", "Which card makes a set with these two?");
  draw();
  return drill.screen;
}
