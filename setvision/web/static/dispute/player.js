// Plays a replay. While its sound plays, the pictures follow the sound's clock.

import { button, html, setText } from "../dom.js";
import { send } from "../place.js";
import { Reel } from "./reel.js";
import { screen } from "./screen.js";
import { pin, timeline } from "./timeline.js";

const SLOW = 0.5; // Safari silences anything slower.
const RUN_UP_SECONDS = 2.5;

// The whole file is fetched, because Safari cannot seek in what a server sends without ranges.
async function loadSound(audio, { game, call }) {
  const response = await send("/page/replay-sound", { method: "POST", body: JSON.stringify({ game, call }) });
  if (!response.ok) throw new Error(response.statusText);
  audio.src = URL.createObjectURL(await response.blob());
}

export function player(replay) {
  const { frames, marks, deciding } = replay;
  const length = Math.max(0.01, frames[frames.length - 1].time);
  const frameAt = (time) => Math.max(0, frames.filter((frame) => frame.time <= time + 1e-4).length - 1);
  const audio = html("audio", { preload: "auto" });
  const picture = screen(replay);
  const [clock, status] = [html("span", { class: "clock figures" }), html("span", { class: "loading", role: "status" })];
  let [time, speed, zoomed, moved, drawn, ticked, ticker] = [frames[deciding].time, 0, false, false, "", 0, 0];
  let [trouble, soundTrouble] = [null, null];

  const reel = new Reel(replay, draw, (message) => {
    trouble = message;
    draw();
  });

  // The clock is that of the picture shown, which on a slow link may not yet be the one asked for.
  function draw() {
    const found = reel.nearest(frameAt(time));
    const look = found && [found.index, found.sharp, zoomed].join();
    if (found && look !== drawn) picture.draw(found, zoomed);
    drawn = look;
    strip.show(time);
    setText(clock, found ? `${frames[found.index].time.toFixed(2)} s` : "");
    const waiting = reel.progress < 1 ? `Loading ${5 * Math.floor(20 * reel.progress)}%` : "";
    setText(status, trouble ?? soundTrouble ?? waiting);
    setText(playButton, speed === 1 ? "Pause" : "Play");
    slowButton.setAttribute("aria-pressed", speed === SLOW);
  }

  function seek(seconds) {
    cancelAnimationFrame(ticker);
    audio.pause();
    [time, speed, moved] = [Math.max(0, Math.min(length, seconds)), 0, true];
    reel.restOn(frameAt(time));
    draw();
  }

  const step = (by) => seek(frames[Math.max(0, Math.min(frames.length - 1, frameAt(time) + by))].time);

  function tick() {
    const now = performance.now();
    time = audio.paused ? time + (speed * (now - ticked)) / 1000 : audio.currentTime;
    ticked = now;
    if (time >= length) return seek(length);
    ticker = requestAnimationFrame(tick);
    draw();
  }

  const playSound = () => Object.assign(audio, { currentTime: time, playbackRate: speed }).play().catch(() => {});

  // The first play starts a little before the deciding frame, where the shout is.
  function play(wanted) {
    if (speed === wanted) return seek(time);
    seek(time >= length ? 0 : moved ? time : time - RUN_UP_SECONDS);
    [speed, ticked] = [wanted, performance.now()];
    reel.restOn(null);
    if (audio.src) playSound();
    tick();
  }

  const moment = (mark) => button([html("bdi", {}, mark.label), html("span", { class: "quiet figures" }, pin(mark.kind), `${mark.time.toFixed(2)} s`)],
    () => seek(frames[mark.frame].time));
  const strip = timeline(replay, length, { seek, step });
  const [playButton, slowButton] = [button("Play", () => play(1), { class: "play" }), button("Slow", () => play(SLOW))];
  const zoomButton = button("Closer", () => {
    zoomButton.setAttribute("aria-pressed", (zoomed = !zoomed));
    draw();
  }, { "aria-pressed": false });

  // Where hands raced, their lanes are the evidence, and are not put away.
  const element = [html("div", { class: "screen" }, picture.canvas, clock, status, playButton, audio), strip.isRace && strip.element];
  const tools = [
    !strip.isRace && strip.element,
    html("div", { class: "controls" }, button("‹", () => step(-1), { "aria-label": "One picture back" }), slowButton, picture.canZoom && zoomButton,
      button("›", () => step(1), { "aria-label": "One picture on" })),
    html("div", { class: "moments" }, replay.decides && button("First touch", () => seek(frames[deciding].time), { class: "deciding" }), marks.map(moment)),
  ];

  reel.load();
  if (replay.waveform.length) loadSound(audio, replay).then(() => speed && playSound(), () => {
    soundTrouble = "The sound did not load. Open the replay again.";
    draw();
  });
  draw();

  function close() {
    reel.closed = true;
    seek(time);
    URL.revokeObjectURL(audio.src);
  }
  return { element, tools, close };
}
