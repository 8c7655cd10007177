// The Photo tab.

import { Answers, LEVELS, verdictBanner } from "./answers.js";
import { LOST, request } from "./api.js";
import { face } from "./cards.js";
import { Choice } from "./choices.js";
import { byId, html, redrawFor, reporting, setText, showProblem } from "./dom.js";
import { closeUp, tapped } from "./overlay.js";
import { send } from "./place.js";
import { PhotoTable, sent } from "./photo-table.js";
import { startLesson } from "./practice/menu.js";
import { practiseOn, takesPhotos } from "./practice/check-photo.js";
import { openTab } from "./tabs.js";
import { inTerms, onTerms, openTerms, variantChoice } from "./terms.js";

const READING = { verdict: "", headline: "Reading the cards…", reason: "" };
const [picture, overlay] = ["img", "svg"].map((tag) => byId("photo-stage").querySelector(tag));
const level = new Choice(null, "How much to reveal", LEVELS);
const answers = new Answers({ overlay, hints: byId("hints"), revealed: byId("revealed"), verdict: byId("verdict") }, draw);
const revealedText = html("p", { id: "revealed-text", role: "status" });
const photo = new PhotoTable((fresh) => {
  if (fresh) {
    answers.clear();
    placing = showsWhole = false;
    picture.src = photo.table.picture;
    level.set("none");
    window.scrollTo(0, 0);
  }
  draw();
}, reporting);
let placing = false;
let showsWhole = false; // It outlasts the placing, so that the new card appears where the tap was.
let judged = {};

const open = reporting((file) => {
  if (!file) return undefined;
  showProblem(null);
  return photo.open(file);
});

// An answer settles the whole card, so one that is in doubt in other ways too is shown to be checked first.
const onAnswer = reporting((id, features) => {
  const card = photo.table.cards.find((each) => each.id === id);
  const doubts = card.reading.options.filter((values) => values.length > 1).length;
  return doubts > 1 ? photo.edit({ ...card, ...features }) : photo.correct({ id, card: features });
});

// The verdict on the chosen cards as they are now read, once it has come.
function ruling({ cards, take }) {
  if (answers.chosen.length !== take) return null;
  if (judged.cards !== cards || judged.ids !== String(answers.chosen)) judge((judged = { cards, ids: String(answers.chosen) }));
  return judged.ruling;
}

const judge = reporting(async (asked) => {
  try {
    const path = inTerms("/page/judge", { variant: photo.table.noun, colour_name: photo.table.red });
    asked.ruling = await request(path, { table: sent(photo.table), ids: answers.chosen });
  } catch (error) {
    if (asked === judged) [answers.chosen, judged] = [[], {}];
    throw error;
  } finally {
    draw();
  }
});

// A card that the page is asking about opens the editor, as the question says. Any other is chosen.
function onCard(card) {
  const { cards, claim, take } = photo.table;
  photo.table.before = null;
  const verdict = answers.chosen.length ? ruling(photo.table) : claim;
  const hasTwin = cards.some(({ id, name }) => id !== card.id && name === card.name && [id, card.id].every((each) => answers.chosen.includes(each)));
  if (verdict?.question?.id === card.id || (verdict && hasTwin)) photo.edit(card);
  else answers.choose(card.id, take);
}

function draw() {
  const { table, reading } = photo;
  byId("photo-welcome").hidden = Boolean(table);
  byId("photo-desk").hidden = !table;
  byId("photo-view").classList.toggle("busy", Boolean(reading));
  byId("photo-view").classList.toggle("empty", !table);
  setText(byId("photo-welcome").querySelector("h1"), reading ? READING.headline : "Is there a set?");
  if (!table) return;
  answers.chosen = answers.chosen.every((id) => table.cards.some((card) => card.id === id)) && answers.chosen.length <= table.take ? answers.chosen : [];
  const claim = reading ? READING : table.claim;
  const reveal = table.reveals[level.value];
  redrawFor(byId("answer"), claim, () => verdictBanner(claim, onAnswer));
  redrawFor(byId("warnings"), table.warnings, () => table.cards.length + table.unread.length > 0 && table.warnings.map((text) => html("p", {}, text)));
  setText(revealedText, reveal?.text ?? "");
  byId("reveals").hidden = byId("photo-cards").hidden = byId("practise-photo").hidden = !table.cards.length;
  byId("placing").hidden = !placing;
  byId("dropped").hidden = placing || !table.before;
  overlay.classList.toggle("placing", placing);
  closeUp(byId("photo-stage"), table, showsWhole);
  answers.draw(table, reveal, ruling(table), placing ? {} : {
    onCard, onAnswer, onReading: (card) => photo.edit(card), onUnread: (corners) => photo.addAtUnread(corners),
  });
  redrawFor(byId("readings"), table.cards, () => table.cards.map((card) =>
    html("button", { class: card.certain ? "" : "doubtful", onclick: () => photo.edit(card) },
      html("b", {}, `${card.id}${card.certain ? "" : "?"}`), face(card, table), card.name)));
}

function place(at) {
  photo.addAt(at);
  placing = false;
  draw();
}

function setPlacing(wanted) {
  placing = showsWhole = wanted;
  draw();
  if (wanted) byId("placing").parentNode.scrollIntoView({ block: "nearest" });
}

// A switch that fails is taken back, so that the option never says one game while the answer is for another.
async function followTerms() {
  try {
    if (photo.table) await photo.correct({});
  } catch (error) {
    variantChoice.set(photo.table.noun.toLowerCase());
    showProblem(error.message);
  }
}

function receive(file) {
  if (!file || takesPhotos(file)) return;
  location.hash = "photo";
  open(file);
}

byId("reveals").append(level.control(), revealedText);
byId("photo-terms").onclick = openTerms;
level.onChange(() => {
  showsWhole = placing;
  if (photo.table) photo.table.before = null;
  draw();
  for (const outline of overlay.querySelectorAll("polygon.marked")) outline.scrollIntoView({ block: "nearest" });
});
onTerms(followTerms);
for (const [buttonId, inputId] of [["take", "camera-file"], ["choose", "any-file"]]) {
  byId(buttonId).onclick = () => byId(inputId).click();
  byId(inputId).onchange = ({ target }) => {
    open(target.files[0]);
    target.value = "";
  };
}
byId("sample").onclick = () => open(send("/page/sample").then((response) => response.blob()).catch(() => Promise.reject(new Error(LOST))));
byId("add-card").onclick = () => setPlacing(true);
byId("stop-placing").onclick = () => setPlacing(false);
byId("place-anywhere").onclick = () => place([0.5, 0.9]);
byId("dropped").querySelector("button").onclick = reporting(() => photo.correct({ undoes: true }));
byId("learn").onclick = startLesson;
byId("practise-photo").onclick = () => practiseOn(photo.table);
overlay.onclick = (event) => placing && place(tapped(overlay, event));
document.onpaste = (event) => receive(event.clipboardData.files[0]);
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  if (!event.dataTransfer.files.length && openTab() === "photo") showProblem("That is not a photo's file. Save the picture, then drop it here.");
  receive(event.dataTransfer.files[0]);
};
draw();
