// The Practice tab: choose a drill, and who it is for.

import { request } from "../api.js";
import { face } from "../cards.js";
import { labelled, redChoice, store, stored } from "../choices.js";
import { byId, html, redraw, reporting, setText, showProblem } from "../dom.js";
import { sent } from "../photo-table.js";
import { onTab, openTab } from "../tabs.js";
import { inTerms } from "../terms.js";
import { checkPhoto } from "./check-photo.js";
import { bestTime } from "./drill.js";
import { playPairs } from "./pairs.js";
import { playPuzzle } from "./puzzle.js";

const view = byId("practice-view");
const who = html("select", { id: "practiser", onchange: () => {
  store("practiser", who.value);
  describe();
} });
const leaning = html("p", { class: "quiet" });
const bests = { puzzle: html("small"), pairs: html("small") };
const fileInput = html("input", { id: "practice-file", type: "file", accept: "image/*,.heic,.heif", hidden: "", onchange: () => {
  if (fileInput.files[0]) checkFirst({ file: fileInput.files[0] });
  fileInput.value = "";
} });
let players = [];
let turn = 0; // Grows with each change of screen, so that a slow answer cannot bring back one that was left.

const player = () => players.find(({ name }) => name === who.value);

function show(screen) {
  turn += 1;
  redraw(view, screen, fileInput);
  window.scrollTo(0, 0);
}

function showMenu() {
  showProblem(null);
  describe();
  show(menu);
}

function describe() {
  setText(leaning, player()?.leaning ?? "Once a few games show what a player tends to miss, their drills lean that way.");
  for (const [drill, element] of Object.entries(bests)) setText(element, bestTime(drill, who.value));
}

// `begin` makes a drill's screen from what the server deals. Drills on a photo have no `name`, and keep no best time.
const deal = reporting(async (path, more, name, begin) => {
  const asked = (turn += 1);
  const dealt = await request(inTerms(path), { kind: player()?.kind, ...more });
  const again = name ? () => deal(path, more, name, begin) : () => fileInput.click();
  if (asked === turn) show(begin(dealt, { name, player: who.value, again, leave: showMenu }));
});

function checkFirst(source) {
  const start = (table) => deal("/page/puzzle", { table: sent(table) }, null, (dealt, terms) =>
    playPuzzle({ ...dealt, table: { ...dealt.table, picture: table.picture, crops: table.crops } }, terms));
  show(checkPhoto(source, { start, leave: showMenu, another: () => fileInput.click() }));
}

export function practiseOn(table) {
  location.hash = "practice";
  checkFirst({ table: JSON.parse(JSON.stringify(table)) });
}

// Whether this tab is open, and so takes a dropped or pasted photo.
export function takesPhotos(file) {
  if (openTab() === "practice") checkFirst({ file });
  return openTab() === "practice";
}

const card = (number, colour, filling, shape) => face({ number, colour, filling, shape });
const entry = (pictures, title, text, note, onclick) => html("button", { class: "drill-entry", onclick },
  html("span", { class: "pictures", "aria-hidden": true }, pictures), html("span", {}, html("b", {}, title), html("span", {}, text), note));

const whoLabel = html("label", { class: "labelled", hidden: "" }, html("span", { class: "quiet" }, "Who is practising?"), who);
const menu = html("div", { class: "practice stack" },
  html("h1", {}, "Practice"),
  entry([card(1, "green", "solid", "oval"), card(2, "green", "empty", "oval"), card(3, "green", "patterned", "oval")],
    "Find every set", "Twelve cards hold six sets. Find them against the clock.", bests.puzzle, () => deal("/page/puzzle", {}, "puzzle", playPuzzle)),
  entry([card(2, "purple", "solid", "diamond"), card(2, "purple", "empty", "squiggle"), html("span", { class: "gap" }, "?")],
    "Complete a pair", "Pick the third card, ten times.", bests.pairs, () => deal("/page/pairs", {}, "pairs", playPairs)),
  entry(html("span", { class: "own" }, document.querySelector("#tabs svg").cloneNode(true)),
    "Use your own table", "Find every set in a photo of it.", null, () => fileInput.click()),
  html("div", { class: "panel stack" }, whoLabel, leaning, labelled(redChoice)));

showMenu();
onTab("practice", async (open) => {
  if (!open) return;
  players = (await request("/page/practisers").catch(() => ({ players }))).players; // Drills work without them.
  redraw(who, html("option", { value: "" }, "Anyone"), players.map(({ name }) => html("option", { value: name }, name)));
  who.value = players.find(({ name }) => name === stored("practiser"))?.name ?? "";
  whoLabel.hidden = !players.length;
  describe();
});
