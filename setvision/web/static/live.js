// The Live tab: the cards and sets, over this device's camera.

import { Answers, LEVELS, thumbnail } from "./answers.js";
import { request } from "./api.js";
import { Camera } from "./camera.js";
import { Choice } from "./choices.js";
import { byId, capitalised, html, redrawFor, reporting, setText, showBanner } from "./dom.js";
import { lensPanel } from "./lens.js";
import { centre, closeUp, distance, placesOf } from "./overlay.js";
import { alone } from "./place.js";
import { onTab } from "./tabs.js";
import { inTerms, onTerms, openTerms } from "./terms.js";

const FRESH_MS = 950; // An answer may take this long to come, and then stands as long. A timer may be a little late.
// Once answers have been late, they must be well in time for a while. Otherwise a link on the edge would flash.
const PROMPT_MS = 750;
const PROMPT_ANSWERS = 3;
const PATIENCE_SECONDS = 3;
const DRIFT = 0.1; // Of a card's diagonal. The close-up stands still for less.
const NOTHING = { width: 1, height: 1, cards: [], unread: [], faceDown: [], crops: {}, take: 3, status: "" };
const OFF = ["", "The camera is off", "Stand the phone where it sees the whole table."];
const STARTING = ["", "Looking…", ""];
const LATE = alone ? ["unsure", "This device is not keeping up", "Its answers are too slow to trust. Close other apps, or take a photo."]
  : ["unsure", "Waiting for the computer", "Its answers are too slow to trust. Move nearer the Wi-Fi."];

const [tab, stage] = [byId("live-view"), byId("live-stage")];
const video = stage.querySelector("video");
const level = new Choice(null, "How much to reveal", LEVELS);
const answers = new Answers({
  overlay: stage.querySelector("svg"), hints: byId("live-hints"), revealed: byId("live-revealed"), verdict: byId("live-verdict"),
}, draw);
const camera = new Camera(video, send, (trouble) => {
  forget();
  withhold(["unsure", "No answer just now", trouble]);
});
let wanted = false;
let viewer, expiry;
let owed = 0; // The prompt answers that must come before one is shown again.
let view = null;
let overdue = null; // The view that has just run out. Its cards are not marked, but a tap on one still counts.
let notice = OFF;
let framed = null; // The view whose cards the picture closes in on.
// Ids change whenever the server starts afresh, as it does after any gap. What should outlast that goes by name.
const crops = new Map();
let names = new Map();

// The server starts afresh for a new viewer, and an answer still on its way to the old one is dropped.
function forget() {
  viewer = Math.random().toString(36).slice(2);
}

function withhold(why) {
  clearTimeout(expiry);
  owed = why === LATE ? PROMPT_ANSWERS : 0;
  // The page keeps its length through a hiccup, or it would scroll by itself.
  tab.style.minHeight = why === LATE ? `${tab.offsetHeight}px` : "";
  [view, overdue, notice] = [null, why === LATE ? view ?? overdue : null, why];
  draw();
}

const asking = () => inTerms("/page/live", {
  viewer, reveal: level.value === "none" ? null : "", hint: ["none", "all"].includes(level.value) ? null : level.value,
});

async function send(frame, takenAt) {
  const asked = asking();
  const lacking = [...new Set([...answers.chosen, ...((view ?? overdue)?.reveal?.sets.flat() ?? [])])].filter((id) => !crops.has(names.get(id)));
  const answer = await request(`${asked}&chosen=${answers.chosen}&crops=${lacking}`, frame, PATIENCE_SECONDS);
  if (asked !== asking()) return;
  follow(answer);
  if (performance.now() - takenAt > (owed ? PROMPT_MS : FRESH_MS)) return withhold(LATE);
  owed = Math.max(0, owed - 1);
  if (owed) return;
  clearTimeout(expiry);
  expiry = setTimeout(() => withhold(LATE), FRESH_MS);
  view = answer;
  tab.style.minHeight = "";
  draw();
}

function follow(answer) {
  for (const { id, name } of answer.cards) if (answer.crops[id]) crops.set(name, answer.crops[id]);
  answer.crops = Object.fromEntries(answer.cards.map(({ id, name }) => [id, crops.get(name)]));
  if (!answer.current) return;
  const sameCard = (id) => {
    const alike = answer.cards.filter((card) => card.name === names.get(id));
    return (alike.find((card) => card.id === id) ?? alike[0])?.id;
  };
  const chosen = [...new Set(answers.chosen.map(sameCard))].filter(Boolean);
  if (String(chosen) !== String(answers.chosen)) answers.chosen = chosen;
  names = new Map(answer.cards.map(({ id, name }) => [id, name]));
}

function banner() {
  if (!view) return notice;
  if (!view.current) return ["", "Looking…", view.cards.length ? "Waiting for the cards to lie still." : view.status];
  const inView = `${view.cards.length} card${view.cards.length === 1 ? "" : "s"} in view`;
  if (!view.claim) return ["", inView, level.value === "none" ? "Nothing is given away until you choose a step above." : ""];
  return [view.claim.verdict, view.claim.headline, view.claim.verdict === "has-set" ? view.reveal.text : view.claim.reason];
}

// The whole picture shows until cards lie still, since it is needed for aiming.
function frame(table) {
  const isFramed = (place) => placesOf(framed ?? NOTHING).some((old) => distance(centre(old), centre(place)) < DRIFT * distance(place[0], place[2]));
  if (!table.cards.length || table.width !== framed?.width) framed = null;
  if (table.current && !placesOf(table).every(isFramed)) framed = table;
  closeUp(stage, framed ?? { ...NOTHING, width: video.videoWidth || 16, height: video.videoHeight || 9 });
}

function draw() {
  stage.hidden = !camera.stream;
  byId("live-welcome").hidden = !stage.hidden;
  setText(byId("live-toggle"), wanted ? "Stop the camera" : "Start the camera");
  byId("live-toggle").classList.toggle("primary", !wanted);
  const said = banner();
  redrawFor(byId("live-answer"), said, () => showBanner(html("div"), ...said));
  setText(byId("live-status"), view?.cards.length ? view.status : "");
  const table = view ?? overdue ?? NOTHING;
  frame(table);
  const named = view?.cards.map(({ id, name, certain, place }) => [id, `${place}${place && ": "}${name}${certain ? "" : ", I think"}`]) ?? [];
  byId("live-cards").hidden = !camera.stream;
  redrawFor(byId("live-cards").querySelector("ul"), named, () => named.map(([id, words]) => html("li", {}, thumbnail({ ...view, crops: {} }, id), capitalised(words))));
  answers.draw(table, view?.reveal, view?.ruling, {
    marks: Boolean(view),
    onCard: ({ id, name }) => {
      names.set(id, name);
      crops.delete(name); // A verdict shows the card as it is now.
      answers.choose(id, table.take);
    },
  });
}

// With `stillWanted`, it starts again when this tab is next opened.
function stop(stillWanted = false) {
  wanted = stillWanted;
  camera.stop();
  forget();
  answers.clear();
  crops.clear();
  withhold(OFF);
}

async function start() {
  wanted = true;
  withhold(STARTING);
  try {
    await camera.start();
    draw();
  } catch (error) {
    stop();
    withhold(["wrong", "No camera", error.message]);
  }
}

// What the last level or terms gave away goes at once. The cards stay, so nothing flickers.
function takeBack() {
  if (view) view = { ...view, claim: null, reveal: null, ruling: null };
  draw();
}

byId("live-reveals").append(level.control());
byId("live-status").after(lensPanel());
byId("live-terms").onclick = openTerms;
byId("live-toggle").onclick = reporting(() => (wanted ? stop() : start()));
video.onresize = draw;
level.onChange(takeBack);
onTerms(() => {
  answers.clear();
  takeBack();
});
document.addEventListener("visibilitychange", () => {
  forget();
  if (wanted) withhold(STARTING);
});
onTab("live", (open) => {
  level.set("none"); // Whoever comes back may be in the middle of a game.
  return open && wanted ? start() : stop(wanted);
});
