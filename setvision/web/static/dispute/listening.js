// The host's switch for sound, and the sign that shows while a microphone is on. Every page load starts with it off.

import { html, redraw, setText } from "../dom.js";
import { Microphone } from "./microphone.js";

const CHECK_MS = 300;

const sign = (text) => html("span", { class: "listening", role: "status" }, text);

// For the screens that do not record.
export function listeningSign(element, listening) {
  if (Boolean(listening) !== element.hasChildNodes()) redraw(element, listening && sign("Sound is being recorded"));
}

// `filming()` says whether there are pictures to go with the sound. Without them it stops.
export function listenControl({ filming }) {
  const box = html("input", { type: "checkbox", onchange: () => (box.checked ? start() : stop()) });
  const note = html("p", { class: "quiet", role: "status" });
  const floating = sign("Listening"); // It stays in view on every tab, however the page is scrolled.
  floating.classList.add("floating");
  let microphone = null;
  let timer = null;

  function stop(reason = "") {
    clearInterval(timer);
    microphone?.stop();
    microphone = null;
    box.checked = false;
    floating.remove();
    setText(note, reason);
  }

  function check() {
    if (!filming()) return stop();
    if (microphone.track?.readyState === "ended") return stop("The microphone has stopped. Turn sound on again.");
    if (!microphone.track) return;
    if (!floating.isConnected) document.body.prepend(floating);
    setText(note, microphone.hears ? "Only the sound of a replay that you open is saved." : "The microphone hears nothing. Turn sound off and on.");
  }

  async function start() {
    if (!filming()) return stop("Start filming first.");
    try {
      const starting = (microphone = new Microphone());
      timer = setInterval(check, CHECK_MS);
      await starting.start();
      if (microphone === starting) check();
    } catch (error) {
      stop(error.message);
    }
  }

  return html("div", { class: "listen" }, html("label", {}, box, " Record sound for replays"), note);
}
