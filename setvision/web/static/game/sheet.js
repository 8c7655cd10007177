// One dialog for menus, a player's actions and reports. Leaving the page for them would stop the filming.

import { button, html, openDialog, redraw } from "../dom.js";
import { followMarks } from "../marks.js";
import { showPage } from "../place.js";
import { savingButtons } from "../saving.js";

const dialog = html("dialog", { id: "sheet", "aria-labelledby": "sheet-title", onclick: ({ target }) => target === dialog && outside && dialog.close() });
let outside = false;
// Padding is part of the dialog too, and only a tap that began beyond it closes it.
dialog.addEventListener("pointerdown", ({ clientX: x, clientY: y }) => {
  const box = dialog.getBoundingClientRect();
  outside = x < box.left || x > box.right || y < box.top || y > box.bottom;
});
document.body.append(dialog);

export const closeSheet = () => dialog.open && dialog.close();

export function openSheet(title, content, { wide = false } = {}) {
  dialog.classList.toggle("wide", wide);
  redraw(dialog,
    html("header", {}, html("h1", { id: "sheet-title" }, html("bdi", {}, title)), button("Close", closeSheet)),
    html("div", { class: "stack" }, content));
  openDialog(dialog);
}

export function openPage(title, path) {
  const frame = html("iframe", { title });
  openSheet(title, [frame, savingButtons(path, `setvision ${title}.html`)], { wide: true });
  followMarks(frame);
  showPage(frame, path);
}
