// The Photo tab.

import { Answers, LEVELS, verdictBanner } from "./answers.js";
import { LOST, request } from "./api.js";
import { face } from "./cards.js";
import { Choice } from "./choices.js";
import { byId, html, redrawFor, reporting, setText, showProblem } from "./dom.js";
import { tapped } from "./overlay.js";
import { PhotoTable, sent } from "./photo-table.js";
import { practiseOn, takesPhotos } from "./practice/menu.js";
import { openTab } from "./tabs.js";
import { inTerms, onTerms, openTerms } from "./terms.js";

const READING = { verdict: "", headline: "Reading the cards…", reason: "" };
const [picture, overlay] = ["img", "svg"].map((tag) => byId("photo-stage").querySelector(tag));
const level = new Choice(null, "How much to reveal", LEVELS);
const answers = new Answers({ overlay, hints: byId("hints"), revealed: byId("revealed"), verdict: byId("verdict") }, draw);
const revealedText = html("p", { id: "revealed-text", role: "status" });
const photo = new PhotoTable((fresh) => {
  if (fresh) {
    answers.clear();
    placing = false;
    picture.src = photo.table.picture;
    level.set("none");
    window.scrollTo(0, 0);
  }
  draw();
}, reporting);
let placing = false;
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
  const { claim, take } = photo.table;
  const question = answers.chosen.length ? ruling(photo.table)?.question : claim.question;
  if (question?.id === card.id) photo.edit(card);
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
  overlay.classList.toggle("placing", placing);
  answers.draw(table, reveal, ruling(table), placing ? {} : {
    onCard, onAnswer, onReading: (card) => photo.edit(card), onUnread: (corners) => photo.addAtUnread(corners),
  });
  redrawFor(byId("readings"), table.cards, () => table.cards.map((card) =>
    html("button", { class: card.certain ? "" : "doubtful", onclick: () => photo.edit(card) },
      html("b", {}, `${card.id}${card.certain ? "" : "?"}`), face(card, table), card.name)));
}

function setPlacing(wanted) {
  placing = wanted;
  draw();
  if (wanted) byId("placing").parentNode.scrollIntoView({ block: "nearest" });
}

function receive(file) {
  if (!file || takesPhotos(file)) return;
  location.hash = "photo";
  open(file);
}

byId("reveals").append(level.control(), revealedText);
byId("photo-terms").onclick = openTerms;
level.onChange(draw);
onTerms(reporting(() => photo.table && photo.correct({})));
for (const [buttonId, inputId] of [["take", "camera-file"], ["choose", "any-file"]]) {
  byId(buttonId).onclick = () => byId(inputId).click();
  byId(inputId).onchange = ({ target }) => {
    open(target.files[0]);
    target.value = "";
  };
}
byId("sample").onclick = () => open(fetch("/page/sample").then((response) => response.blob()).catch(() => Promise.reject(new Error(LOST))));
byId("add-card").onclick = () => setPlacing(true);
byId("placing").querySelector("button").onclick = () => setPlacing(false);
byId("practise-photo").onclick = () => practiseOn(photo.table);
overlay.onclick = (event) => {
  if (!placing) return;
  photo.addAt(tapped(overlay, event));
  setPlacing(false);
};
document.onpaste = (event) => receive(event.clipboardData.files[0]);
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  if (!event.dataTransfer.files.length && openTab() === "photo") showProblem("That is not a photo's file. Save the picture, then drop it here.");
  receive(event.dataTransfer.files[0]);
};
draw();
