// Switch between the three jobs.

import { byId } from "./dom.js";
import "./game.js";
import { stopLive } from "./live.js";
import "./photo.js";

function showJob() {
  const job = ["#live", "#game"].includes(location.hash) ? location.hash : "#photo";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === job ? "page" : null;
    byId(`${link.hash.slice(1)}-view`).hidden = link.hash !== job;
  }
  stopLive();
}

window.onhashchange = showJob;
showJob();
