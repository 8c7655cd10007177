// Choices that this browser remembers, and that every tab of the page shares.

import { button, html } from "./dom.js";

function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null; // Storage is blocked.
  }
}

// `options` are [value, label] pairs, and the first is the default.
export class Choice {
  constructor(key, label, options) {
    const remembered = stored(key);
    const [value] = options.find(([each]) => each === remembered) ?? options[0];
    Object.assign(this, { key, label, options, value, followers: [] });
  }

  set(value) {
    if (value === this.value) return;
    this.value = value;
    try {
      localStorage.setItem(this.key, JSON.stringify(value));
    } catch {
      // It then lasts as long as the page.
    }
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

export const redChoice = new Choice("red", "Call the red ink", [[null, "As it looks"], ["red", "Red"], ["orange", "Orange"]]);
