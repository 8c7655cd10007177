// Build elements. Strings become text nodes, so a name can never become markup.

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
  focusable()[focused]?.focus({ preventScroll: true });
}

// Redraw only when `state` has changed, so that a tap never lands on an element that is being replaced.
export function redrawFor(element, state, children) {
  const look = JSON.stringify(state);
  if (element.look === look) return;
  element.look = look;
  redraw(element, children());
}

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export function showBanner(element, tone, headline, detail) {
  element.className = `banner ${tone}`;
  element.replaceChildren(html("h1", {}, headline), html("p", {}, detail));
  return element;
}

// It floats over the page, so that nothing moves under a finger. A tap dismisses it.
export function showProblem(text) {
  byId("problem").textContent = text ?? "";
  byId("problem").hidden = !text;
  byId("problem").onclick = () => showProblem(null);
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text; // Or a screen reader would say it again.
}

// Open a dialog, which `dialog.close()` closes. Safari before 15.4 has neither method.
export function openDialog(dialog) {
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
