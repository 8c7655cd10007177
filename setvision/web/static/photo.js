// The Photo job. The page holds the photo and its cards; the server does all the ruling.

import { request } from "./api.js";
import { FEATURES, face } from "./cards.js";
import { button, byId, html, redraw, reporting, showBanner } from "./dom.js";
import { editCard } from "./editor.js";
import { REVEALS, drawOverlay, setLetter, tapped } from "./overlay.js";

const VERDICTS = { set: "A set", "not-set": "Not a set", unsure: "Check this card" };
const overlay = byId("photo-stage").querySelector("svg");
let table = null;
let reveal = null;
let chosen = [];

const open = reporting(async (file) => {
  if (!file) return;
  location.hash = "photo";
  showBanner(byId("answer"), "", "Reading the cards…", "");
  byId("photo-stage").hidden = byId("photo-details").hidden = true;
  try {
    table = await request("/page/photo", file, 150);
  } catch (error) {
    showBanner(byId("answer"), "", "Try another photo", "");
    throw error;
  }
  [reveal, chosen] = [null, []];
  byId("photo-stage").querySelector("img").src = table.picture;
  byId("photo-stage").hidden = byId("photo-details").hidden = false;
  await draw();
});

const correct = reporting(async (change) => {
  const { cards, width, height } = table;
  Object.assign(table, await request("/page/correct", { cards, width, height, ...change }));
  if (!change.card) delete table.crops[change.id];
  chosen = chosen.filter((id) => table.cards.some((card) => card.id === id));
  await draw();
});

const choose = reporting(async ({ id }) => {
  chosen = chosen.includes(id) ? chosen.filter((other) => other !== id) : [...(chosen.length < 3 ? chosen : []), id];
  await draw();
  if (chosen.length === 3) byId("verdict").scrollIntoView({ block: "nearest" });
});

function edit(card) {
  editCard(card, { crop: table.crops[card.id], canDrop: true, onDone: (features) => correct({ id: card.id, card: features }) });
}

function add([x, y]) {
  const half = Math.max(table.width, table.height) / 22;
  const corners = [[-1, -1.5], [1, -1.5], [1, 1.5], [-1, 1.5]].map(([dx, dy]) => [x * table.width + dx * half, y * table.height + dy * half]);
  editCard({ number: 1, colour: "red", filling: "empty", shape: "oval" }, { onDone: (card) => correct({ card, corners }) });
}

async function draw() {
  const shown = table.reveals[reveal] ?? { text: "", sets: [] };
  showBanner(byId("answer"), table.verdict, table.headline, table.verdict === "has-set" ? `Among these ${table.cards.length} cards.` : table.reason);
  drawOverlay(overlay, table, { sets: shown.sets, chosen, onCard: choose, onReading: edit });
  redraw(byId("reveals"), REVEALS.map((text, level) => button(text, reporting(() => {
    reveal = reveal === level ? null : level;
    return draw();
  }), { "aria-pressed": reveal === level })));
  const listed = reveal === REVEALS.length - 1 ? shown.sets.map((ids, index) => ` ${setLetter(index)}: ${ids.join(", ")}.`) : [];
  byId("revealed").textContent = shown.text + listed.join("");
  redraw(byId("warnings"), [...table.pictureWarnings, ...table.warnings].map((warning) => html("li", {}, warning)));
  redraw(byId("readings"), table.cards.map((card) => html("button", { class: card.certain ? "" : "doubtful", onclick: () => edit(card) },
    html("b", {}, `${card.id}${card.certain ? "" : "?"}`), face(card), card.name)));
  const asked = chosen;
  const verdict = asked.length === 3 && (await request("/page/judge", { cards: table.cards, ids: asked }));
  if (asked === chosen) redraw(byId("verdict"), verdict ? verdictPanel(verdict) : []);
}

function verdictPanel(verdict) {
  const featureRow = (feature) => html("tr", { class: verdict.broken.includes(feature) ? "broken" : "" },
    html("th", { scope: "row" }, feature + (verdict.broken.includes(feature) ? " ✗" : verdict.verdict === "set" ? " ✓" : "")),
    verdict.cards.map((card) => html("td", {}, card[feature])));
  const pictures = chosen.map((id, index) =>
    html("td", {}, table.crops[id] ? html("img", { src: table.crops[id], alt: `Card ${id}` }) : face(verdict.cards[index])));
  return [
    showBanner(html("div"), verdict.verdict, VERDICTS[verdict.verdict], verdict.reason.replace(/^(A|Not a) set: (.)/, (...parts) => parts[2].toUpperCase())),
    html("table", {}, html("tr", {}, html("td"), pictures), Object.keys(FEATURES).map(featureRow)),
  ];
}

for (const [buttonId, inputId] of [["take", "camera-file"], ["choose", "any-file"]]) {
  byId(buttonId).onclick = () => byId(inputId).click();
  byId(inputId).onchange = async ({ target }) => {
    await open(target.files[0]);
    target.value = "";
  };
}
byId("sample").onclick = async () => open(await (await fetch("/page/sample")).blob());
byId("add-card").onclick = () => add([0.08, 0.12]);
overlay.onclick = (event) => event.target === overlay && add(tapped(overlay, event));
document.onpaste = (event) => open(event.clipboardData.files[0]);
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  open(event.dataTransfer.files[0]);
};
