// Build elements. Strings become text nodes, so a name can never become markup.

import { spendTap } from "./taps.js";

const PROBLEM_MS = 8000;

export const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== null) element.setAttribute(name, value);
  }
  element.append(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (text, onclick, attributes = {}) => html("button", { type: "button", onclick, ...attributes }, text);

export const row = (...children) => html("div", { class: "row choices" }, ...children);

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Replace what an element holds, and keep the keyboard's place in it.
export function redraw(element, ...children) {
  const focusable = () => [...element.querySelectorAll("button, input, [tabindex]")];
  const focused = focusable().indexOf(document.activeElement);
  element.replaceChildren(...children.flat(3).filter(Boolean));
  focusable()[Math.min(focused, focusable().length - 1)]?.focus({ preventScroll: true });
}

// Redraw only when `state` has changed, so that a tap never lands on an element that is being replaced.
export function redrawFor(element, state, children) {
  const look = JSON.stringify(state);
  if (element.look === look) return;
  element.look = look;
  redraw(element, children());
}

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export const clockText = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export function showBanner(element, tone, headline, detail) {
  element.className = `banner ${tone}`;
  element.replaceChildren(html("h1", {}, headline), html("p", {}, detail));
  return element;
}

const problem = byId("problem");
let problemTimer = null;

// It shows above the page or the open dialog, and covers no button. It goes after a while, or with a tap.
export function showProblem(text) {
  const dialog = text && [...document.querySelectorAll("dialog[open]")].pop();
  if (dialog) dialog.prepend(problem);
  else if (problem.parentNode !== document.body) document.querySelector("main").before(problem);
  setText(problem, text ?? "");
  problem.hidden = !text;
  clearTimeout(problemTimer);
  if (text) problemTimer = setTimeout(showProblem, PROBLEM_MS);
}
problem.onclick = () => showProblem(null);

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text; // Or a screen reader would say it again.
}

// Open a dialog, which `dialog.close()` or Back closes. Safari before 15.4 has neither method.
export function openDialog(dialog) {
  showProblem(null);
  if (!history.state?.isSpare) history.pushState({ isSpare: true }, "");
  spareOf = location.href;
  dialog.onclose = () => dialog.contains(problem) && showProblem(null);
  dialog.addEventListener("click", spendClosingTap);
  if (dialog.showModal) return dialog.open || dialog.showModal();
  dialog.close = () => {
    dialog.removeAttribute("open");
    dialog.open = false;
    dialog.dispatchEvent(new Event("close"));
  };
  dialog.classList.add("stand-in");
  dialog.setAttribute("open", "");
  dialog.open = true;
}

const spendClosingTap = ({ currentTarget: dialog }) => dialog.open || spendTap();

// A dialog adds a spare entry to the browser's history, for Back to use up. Once it is closed, Back passes that over.
let spareOf = null;
window.addEventListener("popstate", () => {
  const dialogs = document.querySelectorAll("dialog[open]");
  if (!dialogs.length && spareOf === location.href) history.back();
  spareOf = history.state?.isSpare ? location.href : null;
  for (const dialog of dialogs) dialog.close();
});

// Wrap a handler so that its failure is shown and its success clears the last one.
export const reporting = (action) => async (...values) => {
  try {
    await action(...values);
    showProblem(null);
  } catch (error) {
    // A fault in the page's own code is for its makers, and means nothing to a player.
    showProblem(error.constructor === Error ? error.message : "Something went wrong on this page. Reload it.");
    if (error.constructor !== Error) throw error;
  }
};
