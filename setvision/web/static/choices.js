// Choices that this browser remembers, and that every tab of the page shares.

import { button, html } from "./dom.js";

export function stored(key, storage = "localStorage") {
  try {
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null; // Storage is blocked.
  }
}

export function store(key, value, storage = "localStorage") {
  try {
    window[storage].setItem(key, JSON.stringify(value));
  } catch {
    // It then lasts as long as the page.
  }
}

// `options` are [value, label] pairs, and the first is the default. With a `key` of null it is not remembered.
export class Choice {
  constructor(key, label, options, storage = "localStorage") {
    const remembered = key ? stored(key, storage) : undefined;
    const [value] = options.find(([each]) => each === remembered) ?? options[0];
    Object.assign(this, { key, label, options, storage, value, followers: [] });
  }

  set(value) {
    if (value === this.value) return;
    this.value = value;
    if (this.key) store(this.key, value, this.storage);
    for (const follow of this.followers) follow(value);
  }

  onChange(follow) {
    this.followers.push(follow);
  }

  // Buttons that show and change it.
  control() {
    const buttons = this.options.map(([value, label]) => button(label, () => this.set(value)));
    const mark = () => buttons.forEach((each, index) => each.setAttribute("aria-pressed", this.options[index][0] === this.value));
    this.onChange(mark);
    mark();
    return html("div", { class: "segments", role: "group", "aria-label": this.label }, buttons);
  }
}

// A choice whose options sit under its label.
export const labelled = (choice) => html("div", { class: "labelled" }, html("span", { class: "quiet" }, choice.label), choice.control());

export const redChoice = new Choice("red", "Call the red ink", [[null, "As it looks"], ["red", "Red"], ["orange", "Orange"]]);
