// The page's parts. Each fills its own tab.

import { onTab } from "./tabs.js";
import "./game.js";
import { stopLive } from "./live.js";
import "./photo.js";

onTab("live", stopLive);
