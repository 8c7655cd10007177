// Before a drill on a photo: "every set" means nothing until each card is read right.

import { thumbnail } from "../answers.js";
import { button, html, redraw, reporting, showBanner, svg } from "../dom.js";
import { drawOverlay } from "../overlay.js";
import { PhotoTable } from "../photo-table.js";

// `file` is a photo to read, or `table` one that has been. The picture is blurred while it need not be looked at.
export function checkPhoto({ file, table }, { start, leave, another }) {
  const screen = html("div", { class: "practice stack" });
  const photo = new PhotoTable(draw, reporting);

  function checks(read) {
    const overlay = svg("svg");
    const doubtful = read.cards.filter((card) => !card.certain);
    const unsure = doubtful.length + read.unread.length > 0;
    drawOverlay(overlay, read, { tags: unsure, onCard: (card) => photo.edit(card), onUnread: (corners) => photo.addAtUnread(corners) });
    return [
      unsure ? showBanner(html("div"), "unsure", "Check these first", "I am not sure of the places marked. Tap one to correct it.")
        : showBanner(html("div"), "", `${read.cards.length} card${read.cards.length === 1 ? "" : "s"} read`, "The clock starts when you do."),
      read.warnings.map((text) => html("p", { class: "note unsure" }, text)),
      doubtful.length > 0 && html("div", { class: "readings" }, doubtful.map((card) =>
        html("button", { class: "doubtful", onclick: () => photo.edit(card) }, thumbnail(read, card.id), `Is this ${card.name}?`))),
      read.cards.length > 0 && button(unsure ? "They are right. Start" : "Start", () => photo.corrections.then(() => start(read)), { class: "primary" }),
      html("div", { class: unsure || read.warnings.length ? "stage" : "stage veiled" }, html("img", { src: read.picture, alt: "The table" }), overlay),
    ];
  }

  function draw() {
    redraw(screen,
      photo.table ? checks(photo.table) : showBanner(html("div"), "", photo.reading ? "Reading the cards…" : "Try another photo", ""),
      html("div", { class: "row" }, button("Another photo", another), button("Back", leave)));
  }

  if (file) reporting(() => photo.open(file))();
  else photo.table = table;
  draw();
  return screen;
}
