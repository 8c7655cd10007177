// What Photo and Live show about a table: the revealed sets, and the verdict on the cards that were tapped.

import { face, upright } from "./cards.js";
import { rulingCard } from "./dispute/ruling.js";
import { button, capitalised, html, redrawFor, showBanner } from "./dom.js";
import { SET_COLOURS, drawOverlay, setColour, setLetter } from "./overlay.js";

export const LEVELS = [["none", "Hide"], ["0", "How many"], ["1", "1 card"], ["2", "2 cards"], ["3", "3 cards"], ["all", "All"]];

const WELCOME = [
  { number: 1, colour: "green", filling: "empty", shape: "diamond" },
  { number: 2, colour: "purple", filling: "solid", shape: "squiggle" },
  { number: 3, colour: "red", filling: "patterned", shape: "oval" },
];
for (const fan of document.querySelectorAll(".fan")) fan.append(...WELCOME.map((card) => face(card)));

// The card from the picture, or a drawing of it where there is none.
export function thumbnail(table, id) {
  const card = table.cards.find((each) => each.id === id);
  return html("span", { class: card.certain ? "thumbnail" : "thumbnail doubtful" }, upright(card, table.red, table.crops?.[id]));
}

// A verdict's banner. With `onAnswer(id, card)`, its question has a button for each answer.
export function verdictBanner({ verdict, headline, reason, question }, onAnswer) {
  const banner = showBanner(html("div"), verdict, headline, reason);
  if (question && onAnswer) {
    banner.append(html("div", { class: "row" }, question.choices.map(({ word, card }) => button(capitalised(word), () => onAnswer(question.id, card)))));
  }
  return banner;
}

// Tapping a chosen card lets it go, and tapping one more than a take starts again.
export const toggled = (chosen, id, take) =>
  (chosen.includes(id) ? chosen.filter((other) => other !== id) : [...(chosen.length < take ? chosen : []), id]);

// `overlay`, `hints`, `revealed` and `verdict` are the elements to draw in. `onChange` follows a tap that needs a new `draw`.
export class Answers {
  constructor(elements, onChange) {
    Object.assign(this, elements, { onChange, chosen: [], alone: null });
  }

  choose(id, take) {
    this.chosen = toggled(this.chosen, id, take);
    this.onChange();
  }

  clear() {
    [this.chosen, this.alone] = [[], null];
  }

  // `reveal` and `ruling` are as the server sends them, or absent. `taps` are options for overlay.js, and `onAnswer`.
  draw(table, reveal, ruling, taps) {
    const sets = reveal?.sets ?? [];
    const hinted = reveal?.places.length > 0;
    const picked = sets.findIndex((ids) => String(ids) === this.alone);
    const alone = hinted ? null : picked >= 0 ? picked : sets.length > SET_COLOURS.length ? 0 : null;
    drawOverlay(this.overlay, table, { sets, alone, lettered: !hinted, chosen: this.chosen, ...taps });
    const cardsIn = (ids) => table.cards.filter((card) => ids.includes(card.id)).map((card) => [card.id, card.name, card.certain, table.crops[card.id]?.length]);
    const scrolled = this.revealed.querySelector(".strip")?.scrollLeft;
    const shown = [reveal, alone, cardsIn(sets.flat())];
    redrawFor(this.hints, shown, () => hinted && places(table, reveal));
    redrawFor(this.revealed, shown, () => !hinted && this.strip(table, reveal, alone));
    if (scrolled) this.revealed.querySelector(".strip")?.scrollTo(scrolled, 0);
    const ruled = String(ruling?.ids) === String(this.chosen) ? ruling : null;
    redrawFor(this.verdict, [this.chosen, table.take, table.cards.length > 0, ruled, cardsIn(this.chosen)], () => this.selection(table, ruled, taps.onAnswer));
    if (ruled && this.shownFor !== this.chosen) this.verdict.scrollIntoView({ block: "nearest" });
    if (ruled) this.shownFor = this.chosen;
  }

  strip(table, reveal, alone) {
    if (!reveal?.sets.length) return [];
    const { sets, count } = reveal;
    const show = (ids) => () => {
      this.alone = this.alone === String(ids) ? null : String(ids);
      this.onChange();
    };
    const some = count > sets.length ? `These are the first ${sets.length} of ${count}. ` : "";
    return [
      html("div", { class: `strip of-${table.take}`, role: "group", "aria-label": `Every ${table.noun}` }, sets.map((ids, index) =>
        html("button", { "aria-pressed": index === alone, "aria-label": `${capitalised(table.noun)} ${setLetter(index)}: cards ${ids.join(", ")}`, onclick: show(ids) },
          html("b", { style: index === alone || sets.length <= SET_COLOURS.length ? `background:${setColour(index)};color:#000` : null }, setLetter(index)),
          ids.map((id) => thumbnail(table, id))))),
      sets.length > 1 && html("p", { class: "quiet" }, some, alone === null ? "Tap one to see it alone." : `The picture shows only ${setLetter(alone)}. Tap another to see it.`),
    ];
  }

  selection(table, ruling, onAnswer) {
    const count = this.chosen.length;
    if (!table.cards.length) return [];
    if (!count) return html("p", { class: "quiet" }, `Tap a card to see what it is, or ${table.take === 4 ? "four" : "three"} to check them.`);
    const clear = button("Clear", () => {
      this.chosen = [];
      this.onChange();
    });
    const last = table.cards.find(({ id }) => id === this.chosen[count - 1]);
    const named = last ? `${last.certain ? "That is" : "That may be"} ${last.name}. ` : "";
    const bar = html("p", { class: "note asks", role: "status" }, count < table.take ? `${named}Tap ${table.take - count} more.` : `Cards ${this.chosen.join(", ")}${ruling ? "" : ": checking…"}`, clear);
    return [bar, ruling && [html("div", { role: "status" }, verdictBanner(ruling, onAnswer)), rulingCard(ruling.evidence, ruling.ids.map((id) => table.crops[id]))]];
  }
}

function places(table, { sets: [ids], places: lines }) {
  return html("ul", { class: "places" }, ids.map((id, index) => html("li", {}, thumbnail(table, id), capitalised(lines[index]))));
}
