// A ruling's evidence: its cards as the camera saw them, and a row for each feature.

import { request } from "../api.js";
import { featurePicture, upright } from "../cards.js";
import { button, capitalised, html, redraw } from "../dom.js";

const SIGNS = { holds: "✓", broken: "✕", unsure: "?" };
const RETRY_MS = 2000;

// A drawing shows what was read and proves nothing, so it never passes for the camera's picture.
function shown(card, picture, red) {
  const standIn = () => html("div", {}, upright(card, red), html("small", {}, "drawn"));
  return picture ? upright(card, red, picture, { onerror: ({ target }) => target.parentNode.replaceWith(standIn()) }) : standIn();
}

function featureRow({ feature, words, state, summary }, { cards, paired, red }) {
  const odd = (word) => state === "broken" && !paired && words.filter((other) => other === word).length === 1;
  return html("tr", { class: `${feature} ${state}` },
    html("th", { scope: "row" }, capitalised(feature)),
    words.map((word, index) => html("td", {},
      html(odd(word) ? "mark" : "span", { class: "value" }, featurePicture(feature, cards[index][feature], red), html("span", {}, word)))),
    html("td", { class: "sign" }, html("span", { role: "img", "aria-label": summary, title: summary }, SIGNS[state])));
}

function link({ needs, red }) {
  const leads = needs.length === 1 ? ["Both pairs need"] : ["The left pair needs", "The right pair needs"];
  return html("div", { class: "needs" }, needs.map((card, index) =>
    html("p", {}, upright(card, red), html("span", {}, `${leads[index]} `, html("b", {}, card.name)))));
}

function reasons({ rows, paired }) {
  const rule = paired ? "An UltraSet is two pairs that the same fifth card would each make into a set."
    : "In a set, each row is all the same or all different. Two and one is no good.";
  return html("div", { class: "reasons", hidden: "" },
    html("ul", {}, rows.map(({ feature, phrase, state }) => html("li", { class: state }, html("b", {}, `${capitalised(feature)}: `), `${phrase}.`))),
    html("p", { class: "quiet" }, rule));
}

// `pictures` are URLs in the order that the cards were judged in, for a ruling that came without them.
export function rulingCard(ruling, pictures = []) {
  const { cards, rows, paired, needs, note, red } = ruling;
  const why = reasons(ruling);
  const toggle = button("Why?", () => {
    why.hidden = !why.hidden;
    toggle.setAttribute("aria-expanded", !why.hidden);
    if (!why.hidden) why.scrollIntoView({ block: "nearest" });
  }, { "aria-expanded": false });
  return html("div", { class: `ruling${paired ? " paired" : ""}` },
    html("table", {},
      html("thead", {}, html("tr", {}, html("td", { class: "ask" }, rows.length > 0 && toggle),
        cards.map((card) => html("th", { scope: "col" }, shown(card, card.picture ?? pictures[card.index], red))),
        html("td", { class: "sign" }))),
      html("tbody", {}, rows.map((each) => featureRow(each, ruling)))),
    needs.length > 0 && link(ruling),
    note && html("p", { class: "note" }, note),
    why);
}

const wanted = new WeakMap();

// Keep an element showing the evidence for one of a game's calls, or nothing. `game` tells one game from the next.
export async function showRuling(element, call, game) {
  const key = JSON.stringify([call, game]);
  const before = wanted.get(element);
  if (before?.key === key) return;
  const asked = { key, which: `${game} ${call?.number}` };
  wanted.set(element, asked);
  if (before?.which !== asked.which) redraw(element); // Another take's cards must not stand under this one's headline.
  if (!call) return;
  try {
    const ruling = await request(`/page/ruling?${new URLSearchParams({ call: call.number, game })}`);
    if (wanted.get(element) === asked) redraw(element, ruling.cards.length > 0 && rulingCard(ruling));
  } catch (error) {
    if (wanted.get(element) !== asked) return;
    redraw(element);
    if (error.status) return;
    setTimeout(() => {
      if (wanted.get(element) !== asked) return;
      wanted.delete(element);
      showRuling(element, call, game);
    }, RETRY_MS);
  }
}
