// Wherever the host is in the page, a bar says that filming has stopped or that the computer is out of reach.

import { html, setText } from "../dom.js";
import { alarmOf, banner } from "./scores.js";
import { update, watch } from "./state.js";

const bar = html("a", { id: "alarm", href: "#game", "aria-live": "assertive", hidden: "" });

// The banner says the same, and while it is in view the bar would only cover it.
new IntersectionObserver((changes) => update({ bannerInView: changes[changes.length - 1].intersectionRatio > 0.8 }), {
  threshold: 0.8, rootMargin: "-50px 0px 0px",
}).observe(banner);

// A dialog covers the page, so the bar goes into it.
const topmost = () => document.querySelector("dialog[open]") ?? document.body;
document.addEventListener("close", () => update({}), true);

watch((state) => {
  const shown = (!state.bannerInView || topmost() !== document.body) && (state.open || state.board.started);
  if (bar.parentNode !== topmost()) topmost().append(bar);
  return [shown && alarmOf(state)];
}, (alarm) => {
  bar.hidden = !alarm;
  document.body.classList.toggle("alarmed", Boolean(alarm));
  setText(bar, alarm ? `${alarm.headline} ${alarm.detail}` : "");
});
