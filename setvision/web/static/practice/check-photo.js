// The drill on a photo. "Every set" means nothing until each card is read right, so they are checked first.

import { thumbnail } from "../answers.js";
import { button, byId, html, redraw, reporting, showBanner, svg } from "../dom.js";
import { closeUp, drawOverlay, tapped } from "../overlay.js";
import { PhotoTable, sent } from "../photo-table.js";
import { openTab } from "../tabs.js";
import { deal, entry, menu, show, showMenu } from "./menu.js";
import { playPuzzle } from "./puzzle.js";

const screen = html("div", { class: "practice stack" });
const reading = html("p", { class: "note", role: "status", hidden: "" }, "Reading the cards…");
const photo = new PhotoTable(draw, reporting, { variant: "set" });
const open = reporting((file) => photo.open(file));
const fileInput = html("input", { id: "practice-file", type: "file", accept: "image/*,.heic,.heif", hidden: "", onchange: () => {
  if (fileInput.files[0]) open(fileInput.files[0]);
  fileInput.value = "";
} });
const another = () => fileInput.click();
let placing = false;

async function start() {
  await photo.corrections;
  const { picture, crops } = photo.table;
  deal("/page/puzzle", { table: sent(photo.table) }, (dealt, terms) => playPuzzle({ ...dealt, table: { ...dealt.table, picture, crops } }, terms), { again: another });
}

function setPlacing(wanted) {
  placing = wanted;
  draw(false);
}

function place(at) {
  photo.addAt(at);
  setPlacing(false);
}

// The picture is blurred while it need not be looked at. Its outlines still show which cards were read.
function checks(table) {
  const overlay = svg("svg");
  const doubtful = table.cards.filter((card) => !card.certain);
  const unsure = doubtful.length + table.unread.length > 0;
  const veiled = !(unsure || placing || table.warnings.length);
  const taps = placing ? {} : { onCard: (card) => photo.edit(card), onUnread: (corners) => photo.addAtUnread(corners) };
  drawOverlay(overlay, table, { tags: !veiled, outlined: true, ...taps });
  overlay.onclick = (event) => placing && place(tapped(overlay, event));
  return [
    unsure ? showBanner(html("div"), "unsure", "Check these first", "I am not sure of the places marked. Tap one to correct it.")
      : showBanner(html("div"), "", `${table.cards.length} card${table.cards.length === 1 ? "" : "s"} read`, "The clock starts when you do."),
    table.warnings.map((text) => html("p", { class: "note unsure" }, text)),
    doubtful.length > 0 && html("div", { class: "readings" }, doubtful.map((card) =>
      html("button", { class: "doubtful", onclick: () => photo.edit(card) }, thumbnail(table, card.id), `Is this ${card.name}?`))),
    table.cards.length > 0 && button(unsure ? "They are right. Start" : "Start", start, { class: "primary" }),
    placing && html("p", { class: "note asks" }, "Tap the picture where the missed card lies.", button("Skip", () => place([0.5, 0.9])), button("Cancel", () => setPlacing(false))),
    table.before && html("p", { class: "note asks" }, "That is no longer a card.", button("Undo", reporting(() => photo.correct({ undoes: true })))),
    closeUp(html("div", { class: `stage close-up ${veiled ? "veiled" : ""}` }, html("img", { src: table.picture, alt: "The table" }), overlay), table, placing),
    html("div", { class: "row" }, button("Add a missed card", () => setPlacing(true)), button("Another photo", another), button("Back", showMenu)),
  ];
}

// The last photo is only put out of sight while another is read, so a wrong file loses nothing.
function draw(fresh) {
  reading.hidden = !photo.reading || openTab() !== "practice";
  screen.hidden = Boolean(photo.reading);
  placing &&= !fresh;
  redraw(screen, photo.table && checks(photo.table));
  if (fresh) show(screen);
}

// The Photo tab's table may have been answered for UltraSets, so it is answered again.
export const practiseOn = reporting(async (table) => {
  photo.table = JSON.parse(JSON.stringify(table));
  await photo.correct({});
  location.hash = "practice";
  draw(true);
});

// Whether this tab is open, and so takes a dropped or pasted photo.
export function takesPhotos(file) {
  if (openTab() === "practice") open(file);
  return openTab() === "practice";
}

byId("practice-view").before(reading, fileInput);
menu.append(entry(html("span", { class: "own" }, document.querySelector("#tabs svg").cloneNode(true)), "Use your own table", "Find every set in a photo of it.", null, another));
