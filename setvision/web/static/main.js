// The page's parts. Each fills its own tab.

import { byId } from "./dom.js";
import { onTab } from "./tabs.js";
import "./photo.js";
import "./live.js";
import "./practice/menu.js";
import "./game.js";

// The history is a page of its own. It is framed here, because leaving this one would stop a game's filming.
onTab("history", (open) => open && byId("history-view").querySelector("iframe").contentWindow.location.replace("/history"));
