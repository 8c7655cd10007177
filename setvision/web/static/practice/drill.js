// What every drill has: a clock, a place for hints and explanations, and a result.

import { request } from "../api.js";
import { face } from "../cards.js";
import { store, stored } from "../choices.js";
import { celebrate } from "../confetti.js";
import { rulingCard } from "../dispute/ruling.js";
import { button, clockText, html, redraw, reporting, setText, showBanner } from "../dom.js";
import { sent } from "../photo-table.js";
import { openTab } from "../tabs.js";
import { spendTap } from "../taps.js";
import { inTerms } from "../terms.js";

const TICK_MS = 100;
const LONGEST_TICK_MS = 2000; // A longer one means that the phone was asleep.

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
    this.progress = html("h1", { class: "progress" });
    this.clock = html("b", { class: "clock figures", role: "timer" }, clockText(0));
    this.says = html("div", { class: "says stack", role: "status" });
    this.buttons = html("div", { class: "row" },
      button("Hint", onHint), onGiveUp && button("Show the rest", onGiveUp));
    this.bar = html("div", { class: "drill-bar" }, button("Back", this.leave), this.progress, this.clock);
    this.screen = html("div", { class: "desk drill" },
      html("div", { class: "lead stack" }, this.bar),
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
    const isClean = !this.hints && !this.wrong;
    const best = finished && this.name && isClean && this.seconds < (stored(key) ?? Infinity);
    if (best) store(key, this.seconds);
    const detail = `With ${counted(this.wrong, "wrong try", "wrong tries")} and ${counted(this.hints, "hint", "hints")}.`;
    this.buttons.hidden = true;
    const banner = showBanner(html("div"), finished ? "set won" : "", `${headline} in ${clockText(this.seconds)}`, detail + (best ? " Your best time!" : ""));
    if (finished && this.name && !isClean) banner.append(html("small", {}, "A best time needs a go with no hint and no wrong try."));
    const again = button(this.name ? "Again" : "Another photo", this.again, { class: "primary" });
    this.bar.after(this.says);
    this.say(banner, again);
    window.scrollTo(0, 0);
    again.focus({ preventScroll: true });
    spendTap();
    if (finished) celebrate();
  }
}
