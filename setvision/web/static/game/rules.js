// The third step: the game to play, and the house rules. Every choice is from a list, so none can be refused for its form.

import { redChoice } from "../choices.js";
import { html, redraw } from "../dom.js";
import { act } from "./acts.js";
import { fairGame } from "./handicap.js";
import { namesOf, state, watch } from "./state.js";

const setRules = (rules) => act({ action: "rules", rules }, { repeats: true });
const secondsWord = (seconds) => `${seconds} second${seconds === 1 ? "" : "s"}`;

// A rules file may hold a time that the list lacks.
const times = (usual, now, word) => [...new Set([...usual, now])].sort((a, b) => a - b).map((seconds) => [seconds, word(seconds)]);

let pending = 0;
let skipped = false;

// The form is drawn again only when no change is on its way, or an older answer would flick a newer choice back.
async function change(rules) {
  pending += 1;
  const done = await setRules(rules);
  pending -= 1;
  if (!pending && (!done || skipped)) draw();
}

function choice(label, options, now, changes) {
  const onchange = ({ target }) => change(changes(options[target.selectedIndex][0]));
  return html("label", {}, html("bdi", {}, label),
    html("select", { onchange }, options.map(([value, text]) => html("option", { selected: value === now ? "" : null }, text))));
}

const rule = (rules, key, label, options) => choice(label, options, rules[key], (value) => ({ [key]: value }));

const toggle = (rules, key, label) => html("label", {}, html("span", {}, label),
  html("input", { type: "checkbox", checked: rules[key] ? "" : null, onchange: ({ target }) => change({ [key]: target.checked }) }));

function deck(rules, red) {
  const shared = [red, "green", "purple", "solid", "patterned", "empty", "ovals", "squiggles", "diamonds", "rectangles", "one", "two", "three"];
  const isNow = (word) => [word, word.replace(/s$/, "")].includes(rules.quick_start.replace(/^(red|orange)$/, red));
  const words = rules.quick_start && !shared.some(isNow) ? [...shared, rules.quick_start] : shared;
  const cards = (word) => (["one", "two", "three"].includes(word) ? `${word}s` : word);
  const options = [["", "All 81"], ["beginner", "Beginners: 27 solid"], ...words.map((word) => [word, `Quick start: ${cards(word)}`])];
  return choice("Cards", options, rules.beginner ? "beginner" : words.find(isNow) ?? "", (value) =>
    ({ beginner: value === "beginner", quick_start: value === "beginner" ? "" : value }));
}

const note = (text) => text && html("p", { class: "quiet" }, text);
const group = (title, ...rows) => html("fieldset", { class: "panel" }, html("legend", {}, title), rows);

function game({ rules, red, joined }, players) {
  const ultra = rules.variant === "ultraset";
  return group("The game",
    choice("Which game", [["set", "SET"], ["ultraset", "UltraSet"]], rules.variant, (variant) => ({ variant, ...(variant === "ultraset" && { last_card_down: false }) })),
    note(ultra && "Take four cards: two pairs that the same fifth card would each make into a set."),
    deck(rules, red),
    note((rules.quick_start || rules.beginner) && `Before you start, put the other cards away and deal ${rules.beginner ? "twelve" : "nine"} of these 27.`),
    !ultra && toggle(rules, "last_card_down", "Deal the last card face down"),
    html("label", {}, html("span", {}, "The game had begun before filming"),
      html("input", { type: "checkbox", checked: joined ? "" : null, onchange: ({ target }) => act({ action: "joined", on: target.checked }) })),
    (players.length <= 1 || rules.computer_after > 0) && [
      rule(rules, "computer_after", "Solitaire against", times([0, 10, 20, 30, 45, 60, 120], rules.computer_after, (seconds) => (seconds ? `the computer, ${seconds} s` : "the clock"))),
      note(rules.computer_after > 0 && `The computer takes the point for any set that lies for ${secondsWord(rules.computer_after)}.`),
    ]);
}

const houseRules = (rules) => group("House rules",
  rule(rules, "penalty", "A wrong call costs", [["point", "a point"], ["sit-out", "sitting out"], ["none", "nothing"]]),
  rule(rules, "buzz_seconds", "Time to take after a buzz", times([3, 5, 8, 10, 15, 30], rules.buzz_seconds, secondsWord)),
  rule(rules, "hint_after", "Hints", times([0, 15, 30, 60, 120], rules.hint_after, (seconds) => (seconds ? `every ${secondsWord(seconds)}` : "when asked for"))),
  toggle(rules, "wait_for_deal", "No grabbing until the deal is complete"),
  toggle(rules, "announce_no_set", "Say when there is no set"),
  choice("Call the red ink", [["", "as it looks"], ["red", "red"], ["orange", "orange"]], rules.colour_name, (word) => {
    redChoice.set(word || null);
    return { colour_name: word };
  }));

function handicaps(rules, players) {
  const waits = new Map(Object.entries(rules.handicap));
  return players.length > 1 && group("A fair game",
    fairGame(players, rules.handicap, (handicap) => change({ handicap })),
    note("A quick player's take counts only after this wait from each deal."),
    html("div", { class: "waits" }, players.map((name) => choice(name, times([0, 2, 3, 5, 8, 10, 15, 20, 30], waits.get(name) ?? 0, (seconds) => (seconds ? `waits ${secondsWord(seconds)}` : "no wait")),
      waits.get(name) ?? 0, (seconds) => ({ handicap: Object.fromEntries(waits.set(name, seconds)) })))));
}

export const rulesPanel = html("form", { id: "rules", onsubmit: (event) => event.preventDefault() });

function draw() {
  const [{ rules }, players] = [state.board, namesOf(state.board)];
  skipped = pending > 0;
  if (state.step === "rules" && !skipped) redraw(rulesPanel, game(state.board, players), houseRules(rules), handicaps(rules, players));
}

watch(({ board, step }) => [board.rules, namesOf(board), board.red, board.joined, step], draw);

// The word chosen for red ink anywhere on this device holds for the game too.
export function shareColourName() {
  if (redChoice.value && redChoice.value !== state.board.rules.colour_name) setRules({ colour_name: redChoice.value });
}
redChoice.onChange((word) => state.step !== "rules" && state.board?.started && setRules({ colour_name: word ?? "" }));
