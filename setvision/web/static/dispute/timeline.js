// The strip under a replay: a lane for each player's buzzes and touches, the sound's waveform, and the ruling.

import { html, svg } from "../dom.js";

const STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10, Home: -Infinity, End: Infinity };

export const pin = (kind, attributes = {}) => html("i", { class: "pin", "data-kind": kind, ...attributes });

function wave({ waveform, waveform_step: step }, length) {
  const bars = waveform.map((level, index) => `M${((index + 0.5) * step).toFixed(3)} ${-level}V${level}`).join("");
  return html("div", { class: "lane sound" }, html("span", {}, "Sound"),
    svg("svg", { viewBox: `0 -1.1 ${length} 2.2`, preserveAspectRatio: "none", role: "img", "aria-label": "The sound's waveform" },
      svg("path", { d: bars, "stroke-width": step })));
}

// `seek(seconds)` and `step(frames)` are the viewer's wishes. `show(seconds)` moves the playhead.
export function timeline(replay, length, { seek, step }) {
  const at = (time) => `left:${(100 * time) / length}%`;
  const hands = replay.marks.filter((mark) => mark.kind !== "ruling");
  const lanes = [...new Set(hands.map((mark) => mark.player))].map((player) => html("div", { class: "lane" },
    html("span", {}, html("bdi", {}, player ?? "Someone")),
    hands.filter((mark) => mark.player === player).map((mark) => pin(mark.kind, { style: at(mark.time) }))));
  const playhead = html("b", { class: "playhead" });
  const track = html("div", { class: "track" }, lanes, replay.waveform.length > 0 && wave(replay, length),
    replay.marks.filter((mark) => mark.kind === "ruling").map((mark) => pin(mark.kind, { style: at(mark.time) })), playhead);
  const scrub = (event) => {
    const { left, width } = track.getBoundingClientRect();
    seek((length * (event.clientX - left)) / width);
  };
  const element = html("div", {
    class: "timeline", role: "slider", tabindex: 0, "aria-label": "Timeline", "aria-valuemin": 0, "aria-valuemax": length,
    onpointerdown: (event) => {
      element.setPointerCapture(event.pointerId);
      scrub(event);
    },
    onpointermove: (event) => element.hasPointerCapture(event.pointerId) && scrub(event),
    onkeydown: (event) => {
      if (!STEPS[event.key]) return;
      event.preventDefault();
      step(STEPS[event.key]);
    },
  }, track);
  const show = (time) => {
    playhead.style.cssText = at(time);
    element.setAttribute("aria-valuenow", time.toFixed(2));
  };
  return { element, show, isRace: lanes.length > 1 };
}
