// What Photo and Live are asked in: the variant, and the word for red ink.

import { request } from "./api.js";
import { Choice, labelled, redChoice, stored } from "./choices.js";
import { button, html } from "./dom.js";
import { closeSheet, openSheet } from "./game/sheet.js";

// It lasts as long as the browser's tab: on another evening, UltraSet would be a surprise.
export const variantChoice = new Choice("variant", "Look for", [["set", "Sets"], ["ultraset", "UltraSets"]], "sessionStorage");
const unchosen = () => stored("variant", "sessionStorage") === null;
let known = !unchosen();

export const askUsualTerms = () => request("/page/terms").then(({ variant }) => {
  known = true;
  if (unchosen()) variantChoice.set(variant);
}, () => {});
variantChoice.onChange(() => (known = true));

// The path, with the terms and any `more` in its query. What is not said is left to the server.
export function inTerms(path, more = {}) {
  const query = { variant: known ? variantChoice.value : null, colour_name: redChoice.value, ...more };
  return `${path}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value !== null))}`;
}

export function onTerms(follow) {
  for (const choice of [variantChoice, redChoice]) choice.onChange(follow);
}

const options = [
  labelled(variantChoice),
  html("p", { class: "quiet" }, "An UltraSet is four cards: two pairs that the same fifth card would complete."),
  labelled(redChoice),
  button("Done", closeSheet, { class: "primary" }),
];

export const openTerms = () => openSheet("Options", options);
