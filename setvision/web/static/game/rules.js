// The third step: the house rules, and the game to play. The server sends the form, with the action behind each choice.

import { redChoice } from "../choices.js";
import { html, redraw } from "../dom.js";
import { act } from "./acts.js";
import { fairGame } from "./handicap.js";
import { namesOf, state, watch } from "./state.js";

const setRules = (rules) => act({ action: "set_rules", rules }, { repeats: true });

let pending = 0;
let skipped = false;
let waits = {}; // With any that are still on their way.

// The form is drawn again only when no change is on its way, or an older answer would flick a newer choice back.
async function change(fields) {
  if (fields.rules?.colour_name !== undefined) redChoice.set(fields.rules.colour_name || null);
  pending += 1;
  const done = await act(fields, { repeats: true });
  pending -= 1;
  if (!pending && (!done || skipped)) draw();
}

const changeWaits = (handicap) => change({ action: "set_rules", rules: { handicap: (waits = handicap) } });

function formRow({ note, label, chosen, choices, switch: isSwitch }) {
  if (note) return html("p", { class: "quiet" }, note);
  const isWait = Boolean(choices[0].sends.rules?.handicap);
  const pick = ({ sends }) => (isWait ? changeWaits({ ...waits, ...sends.rules.handicap }) : change(sends));
  return html("label", { class: isWait ? "wait" : null }, html("bdi", {}, label), isSwitch
    ? html("input", { type: "checkbox", checked: chosen ? "" : null, onchange: ({ target }) => pick(choices[Number(target.checked)]) })
    : html("select", { onchange: ({ target }) => pick(choices[target.selectedIndex]) },
      choices.map(({ text }, index) => html("option", { selected: index === chosen ? "" : null }, text))));
}

export const rulesPanel = html("form", { id: "rules", onsubmit: (event) => event.preventDefault() });

function draw() {
  const { board, step } = state;
  skipped = pending > 0;
  if (step !== "rules" || skipped) return;
  waits = board.rules.handicap;
  redraw(rulesPanel,
    board.phase === "over" && html("p", { class: "note" }, "These rules are for the next game."),
    board.lineup.length > 1 && fairGame(namesOf(board), waits, changeWaits),
    board.rulesForm.map(({ title, rows }) => html("fieldset", { class: "panel" }, html("legend", {}, title), rows.map(formRow))));
}

watch(({ board, step }) => [board.rulesForm, step], draw);

// The word chosen for red ink anywhere on this device holds for the game too.
export function shareColourName() {
  if (redChoice.value && redChoice.value !== state.board.rules.colour_name) setRules({ colour_name: redChoice.value });
}
redChoice.onChange((word) => state.step !== "rules" && state.board?.started && setRules({ colour_name: word ?? "" }));
