// What every drill has: a clock, a place for hints and explanations, and a result.

import { request } from "../api.js";
import { face } from "../cards.js";
import { store, stored } from "../choices.js";
import { rulingCard } from "../dispute/ruling.js";
import { button, html, redraw, reporting, setText, showBanner } from "../dom.js";
import { sent } from "../photo-table.js";
import { openTab } from "../tabs.js";
import { inTerms } from "../terms.js";

const TICK_MS = 100;
const LONGEST_TICK_MS = 2000; // A longer one means that the phone was asleep.

const clockText = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const counted = (count, one, many) => `${count || "no"} ${count === 1 ? one : many}`;
const bestKey = (drill, player) => `best ${drill} ${player}`;

export function bestTime(drill, player) {
  const seconds = stored(bestKey(drill, player));
  return seconds ? `Best time ${clockText(seconds)}` : "";
}

export const cardButton = (card, table, onclick, attributes) =>
  html("button", { class: "card", "aria-label": card.name, onclick, ...attributes }, face(card, table));

// `terms` are the drill's `name`, its `player`, and how to go `again` or `leave`. `parts` are its `board` and its `tally`.
export class Drill {
  constructor(terms, { board, tally, onHint, onGiveUp }) {
    Object.assign(this, terms, { seconds: 0, wrong: 0, hints: 0, over: false, said: 0 });
    this.progress = html("b", { class: "progress" });
    this.clock = html("b", { class: "clock figures", role: "timer" }, clockText(0));
    this.says = html("div", { class: "says stack", role: "status" });
    this.buttons = html("div", { class: "row" },
      button("Hint", onHint), onGiveUp && button("Show the rest", onGiveUp));
    this.screen = html("div", { class: "desk drill" },
      html("div", { class: "lead drill-bar" }, button("Back", this.leave), this.progress, this.clock),
      html("div", { class: "picture" }, board),
      html("div", { class: "rest stack" }, this.buttons, this.says, tally));
    this.tick(performance.now());
  }

  // The clock runs only while the cards can be seen.
  tick(before) {
    setTimeout(() => {
      const now = performance.now();
      if (this.over || !this.screen.isConnected) return;
      if (!document.hidden && openTab() === "practice") this.seconds += Math.min(now - before, LONGEST_TICK_MS) / 1000;
      setText(this.clock, clockText(this.seconds));
      this.tick(now);
    }, TICK_MS);
  }

  say(...children) {
    this.said += 1;
    redraw(this.says, children);
  }

  note(tone, ...lines) {
    this.say(html("div", { class: `note ${tone}` }, lines.map((line) => html("p", {}, line))));
  }

  explain(table, ids) {
    this.wrong += 1;
    this.note("wrong", "Not a set.");
    const { said } = this;
    return reporting(async () => {
      const ruling = await request(inTerms("/page/try", { colour_name: table.red }), { table: sent(table), ids });
      if (said === this.said) {
        this.note("wrong", `Not a set. ${ruling.reason}`);
        this.says.append(rulingCard(ruling.evidence, ids.map((id) => table.crops?.[id])));
      }
    })();
  }

  // Only a drill that was `finished` with no hint and no wrong try can be a best time, or guessing would pay.
  end(finished, headline) {
    this.over = true;
    const key = bestKey(this.name, this.player);
    const best = finished && this.name && !this.hints && !this.wrong && this.seconds < (stored(key) ?? Infinity);
    if (best) store(key, this.seconds);
    const detail = `With ${counted(this.wrong, "wrong try", "wrong tries")} and ${counted(this.hints, "hint", "hints")}.`;
    this.buttons.hidden = true;
    this.say(showBanner(html("div"), finished ? "set" : "", `${headline} in ${clockText(this.seconds)}`, detail + (best ? " Your best time!" : "")),
      button(this.name ? "Again" : "Another photo", this.again, { class: "primary" }));
    this.says.scrollIntoView({ block: "nearest" });
  }
}
