// The page's tabs. The address says which is open, so a reload and the back button keep their place.

import { openColours } from "./colours.js";
import { byId, showProblem } from "./dom.js";

const links = [...byId("tabs").querySelectorAll("a[href^='#']")];

export const openTab = () => (links.find((link) => link.hash === location.hash) ?? links[0]).hash.slice(1);

// Call `follow` with whether the named tab is open: now, and whenever that changes.
export function onTab(name, follow) {
  let wasOpen;
  const check = () => wasOpen !== (wasOpen = openTab() === name) && follow(wasOpen);
  window.addEventListener("hashchange", check);
  check();
}

for (const link of links) {
  const name = link.hash.slice(1);
  // Going to the same address looks like Back to a closed dialog's spare entry, which would leave the tab.
  link.addEventListener("click", (event) => link.hash === location.hash && event.preventDefault());
  onTab(name, (open) => {
    byId(`${name}-view`).hidden = !open;
    if (open) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  });
}
window.addEventListener("hashchange", () => showProblem(null));
byId("colours").onclick = () => openColours({ asksInk: true });
