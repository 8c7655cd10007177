// The page's parts. Each fills its own tab.

import { byId } from "./dom.js";
import { followMarks } from "./marks.js";
import { practiseAs } from "./practice/menu.js";
import { askUsualTerms } from "./terms.js";
import "./photo.js";
import "./live.js";
import "./game.js";
import "./history.js";

// The history's page runs no script of its own, so its marks and its way into a drill are worked from here.
const historyFrame = byId("history-view").querySelector("iframe");
followMarks(historyFrame);
historyFrame.addEventListener("load", () => {
  for (const button of historyFrame.contentDocument.querySelectorAll("[data-practise]")) {
    Object.assign(button, { hidden: false, onclick: () => practiseAs(button.dataset.practise) });
  }
});

askUsualTerms();
