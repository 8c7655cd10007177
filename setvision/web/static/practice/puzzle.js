// Find every set, among drawn cards or in a photo.

import { thumbnail, toggled } from "../answers.js";
import { html, redraw, setText, svg } from "../dom.js";
import { closeUp, drawOverlay } from "../overlay.js";
import { Drill, cardButton } from "./drill.js";

export function playPuzzle({ table, sets }, terms) {
  const overlay = svg("svg");
  const board = table.picture ? closeUp(html("div", { class: "stage close-up" }, html("img", { src: table.picture, alt: "The table" }), overlay), table)
    : html("div", { class: "cards" });
  const tally = html("div", { class: "found", role: "group", "aria-label": "The sets" });
  const drill = new Drill(terms, { board, tally, onHint, onGiveUp });
  const found = [];
  let chosen = [];
  let hint = { set: null, steps: 0 };
  let lit = []; // The cards that a hint or a finished drill points at.

  const left = () => sets.filter((set) => !found.includes(set));

  function onCard({ id }) {
    if (drill.over) return;
    chosen = toggled(chosen, id, 3);
    if (chosen.length === 3) tried(chosen);
    draw();
  }

  function tried(ids) {
    const set = sets.find((each) => each.ids.every((id) => ids.includes(id)));
    chosen = [];
    if (!set) return drill.explain(table, ids);
    if (found.includes(set)) return drill.note("unsure", "You have found that one already.");
    found.push(set);
    if (set === hint.set) [hint, lit] = [{ set: null, steps: 0 }, []];
    return left().length ? drill.note("set", `A set! ${left().length} to go.`) : drill.end(true, sets.length > 1 ? `All ${sets.length}` : "Found");
  }

  function onHint() {
    const set = hint.set ?? left()[0];
    if (hint.steps < set.hints.length) drill.hints += 1;
    hint = { set, steps: Math.min(hint.steps + 1, set.hints.length) };
    lit = set.ids.slice(0, hint.steps - 1);
    drill.note("", ...set.hints.slice(0, hint.steps));
    draw();
  }

  function onGiveUp() {
    [chosen, lit] = [[], left()[0].ids];
    drill.end(false, `${found.length} of ${sets.length}`);
    draw();
  }

  const setButton = (set, missed) => html("button", {
    class: missed ? "missed" : "", "aria-label": `${missed ? "Missed" : "Found"}: cards ${set.ids.join(", ")}`, "aria-pressed": String(lit) === String(set.ids),
    onclick: () => {
      lit = lit === set.ids ? [] : set.ids;
      draw();
    },
  }, set.ids.map((id) => thumbnail(table, id)), missed && html("small", {}, "missed"));

  function draw() {
    setText(drill.progress, `${found.length} of ${sets.length} found`);
    if (table.picture) drawOverlay(overlay, table, { sets: [lit], lettered: false, tags: false, outlined: true, chosen, onCard });
    else {
      redraw(board, table.cards.map((card) => cardButton(card, table, () => onCard(card), {
        "aria-pressed": chosen.includes(card.id), class: lit.includes(card.id) ? "card lit" : "card",
      })));
    }
    redraw(tally, found.map((set) => setButton(set, false)), left().map((set) => (drill.over ? setButton(set, true) : html("span", { class: "gap" }, "?"))));
  }

  drill.note("", "Tap three cards that make a set. A card may be in several.");
  draw();
  return drill.screen;
}
