// The Practice tab: choose a drill, and who it is for. Players' phones have it too, without the drill on a photo.

import { request } from "../api.js";
import { face } from "../cards.js";
import { store, stored } from "../choices.js";
import { button, byId, html, redraw, reporting, setText, showProblem } from "../dom.js";
import { onTab } from "../tabs.js";
import { inTerms } from "../terms.js";
import { bestTime } from "./drill.js";
import { playLesson } from "./lesson.js";
import { playPairs } from "./pairs.js";
import { playPuzzle } from "./puzzle.js";

const DRILLS = { puzzle: playPuzzle, pairs: playPairs };
const NAMES_OFFERED = 8;

const view = byId("practice-view");
const who = html("input", { id: "practiser", placeholder: "Your name", maxlength: 40, autocomplete: "off", autocapitalize: "words", onchange: () => choose(who.value) });
const names = html("div", { class: "row choices" });
const advice = html("div", { id: "advice", class: "stack" });
const bests = { puzzle: html("small"), pairs: html("small") };
let choosing = null; // The server's word on whoever is practising, once it has come.
let turn = 0; // Grows with each change of screen, so that a slow answer cannot bring back one that was left.

export function show(screen) {
  turn += 1;
  showProblem(null);
  const hadFocus = view.contains(document.activeElement);
  view.replaceChildren(screen);
  if (hadFocus) screen.querySelector("button").focus({ preventScroll: true });
  window.scrollTo(0, 0);
}

export function showMenu() {
  for (const [drill, element] of Object.entries(bests)) setText(element, bestTime(drill, who.value));
  if (!menu.isConnected) show(menu);
}

function drawAdvice({ sentence, example, caption, drill }) {
  return [
    html("p", {}, html("b", {}, sentence)),
    html("div", { class: "example" }, example.map((card) => face(card))),
    html("p", { class: "quiet" }, caption),
    button("Practise this", () => startDrill(drill), { class: "primary" }),
  ];
}

// A name is one person however it is typed: the history's spelling wins, and then this device's.
function choose(typed) {
  const used = stored("practisers") ?? [];
  const name = used.find((each) => each.toLowerCase() === typed.trim().toLowerCase()) ?? typed.trim();
  who.value = name;
  const asking = (choosing = request(`/page/practisers?${new URLSearchParams({ name })}`).catch(() => ({ name, players: [] })).then((known) => {
    if (asking !== choosing) return known;
    if (who.value === name) who.value = known.name;
    store("practiser", known.name);
    store("practisers", [...new Set([known.name, ...used])].filter(Boolean).slice(0, NAMES_OFFERED));
    redraw(names, [...new Set([...known.players, ...used])].slice(0, NAMES_OFFERED).map((each) =>
      button(html("bdi", {}, each), () => choose(each), { "aria-pressed": each === known.name })));
    redraw(advice, known.advice && drawAdvice(known.advice));
    if (menu.isConnected) showMenu();
    return known;
  }));
  return asking;
}

// `begin` makes a drill's screen from what the server deals. Only a drill with a `name` keeps a best time.
export const deal = reporting(async (path, more, begin, terms) => {
  const asked = (turn += 1);
  const { name = "", advice: weak } = (await choosing) ?? {};
  const dealt = await request(inTerms(path), { kind: weak?.kind, ...more });
  if (asked === turn) show(begin(dealt, { player: name, leave: showMenu, ...terms }));
});

const startDrill = (name) => deal(`/page/${name}`, {}, DRILLS[name], { name, again: () => startDrill(name) });

export function startLesson() {
  location.hash = "practice";
  deal("/page/lesson", {}, playLesson, { again: () => startDrill("pairs") });
}

// The drill that this player's advice leads to.
export async function practiseAs(name) {
  location.hash = "practice";
  store("practiser", name);
  startDrill((await choose(name)).advice?.drill ?? "puzzle");
}

const card = (number, colour, filling, shape) => face({ number, colour, filling, shape });
export const entry = (pictures, title, text, note, onclick) => html("button", { class: "drill-entry", onclick },
  html("span", { class: "pictures", "aria-hidden": true }, pictures), html("span", {}, html("b", {}, title), html("span", {}, text), note));

export const menu = html("div", { class: "practice stack" },
  html("h1", {}, "Practice"),
  html("div", { class: "panel stack" }, html("label", { class: "labelled" }, html("span", { class: "quiet" }, "Who is practising?"), who), names, advice),
  entry([card(1, "red", "solid", "oval"), card(1, "green", "solid", "oval"), card(1, "purple", "solid", "oval")],
    "What is a set?", "Learn it in a minute, by tapping.", null, startLesson),
  entry([card(2, "purple", "solid", "diamond"), card(2, "purple", "empty", "squiggle"), html("span", { class: "gap" }, "?")],
    "Complete a pair", "Pick the third card, ten times.", bests.pairs, () => startDrill("pairs")),
  entry([card(1, "green", "solid", "oval"), card(2, "green", "empty", "oval"), card(3, "green", "patterned", "oval")],
    "Find every set", "Twelve cards hold six sets. Find them against the clock.", bests.puzzle, () => startDrill("puzzle")));

showMenu();
onTab("practice", (open) => open && choose(stored("practiser") ?? stored("seat")?.name ?? ""));
