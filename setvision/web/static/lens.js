// The lens, zoom and torch of this device's camera. Only those that it has are offered.

import { store, stored } from "./choices.js";
import { html, redraw, showProblem } from "./dom.js";

/** @typedef {{ min: number, max: number, step?: number }} Range */

/** @type {{ id?: string, zoom?: number }} It is remembered, so that a reload shows the referee the same view. */
let choice = stored("lens") ?? {};
let torch = false;
/** @type {{ track: MediaStreamTrack, lenses: MediaDeviceInfo[], reopen: () => void } | null} */
let camera = null;
/** @type {HTMLElement[]} */
const panels = [];

export const chosenLens = () => choice.id;

/** @param {typeof choice} chosen */
export function chooseLens(chosen) {
  store("lens", (choice = chosen));
}

/** @type {(track: MediaStreamTrack) => { zoom?: Range, torch?: boolean | boolean[] }} */
const abilitiesOf = (track) => /** @type {any} */ (track.getCapabilities?.() ?? {});
/** @type {(track: MediaStreamTrack) => boolean} */
const hasTorch = (track) => [abilitiesOf(track).torch].flat().includes(true);

/** Each call replaces the last one's constraints, so all are given again. */
async function apply() {
  if (!camera) return;
  const { track } = camera;
  const range = abilitiesOf(track).zoom;
  const zoom = range && choice.zoom ? [{ zoom: Math.min(range.max, Math.max(range.min, choice.zoom)) }] : [];
  const advanced = /** @type {MediaTrackConstraintSet[]} */ ([...zoom, ...(hasTorch(track) ? [{ torch }] : [])]);
  // Chromium refuses a call that mixes these with the picture's size, and keeps the size as it is.
  if (advanced.length) await track.applyConstraints({ advanced }).catch(() => showProblem("The camera refused that. Try another lens."));
}

/** @param {NonNullable<typeof camera>} open */
function controls({ track, lenses, reopen }) {
  const range = abilitiesOf(track).zoom;
  const now = /** @type {MediaTrackSettings & { zoom?: number }} */ (track.getSettings());
  /** @type {(change: (input: HTMLInputElement) => void) => (event: Event) => void} */
  const applying = (change) => ({ target }) => {
    change(/** @type {HTMLInputElement} */ (target));
    apply();
  };
  const onchange = (/** @type {Event} */ { target }) => {
    chooseLens({ id: /** @type {HTMLSelectElement} */ (target).value });
    reopen();
  };
  return [
    lenses.length > 1 && html("label", {}, "Lens", html("select", { onchange, "aria-label": "Lens" }, lenses.map(({ deviceId, label }, index) =>
      html("option", { value: deviceId, selected: deviceId === now.deviceId ? "" : null }, label || `Camera ${index + 1}`)))),
    range && range.max > range.min && html("label", {}, "Zoom", html("input", {
      type: "range", min: range.min, max: range.max, step: range.step || 0.1, value: choice.zoom ?? now.zoom ?? range.min,
      oninput: applying(({ value }) => chooseLens({ ...choice, zoom: Number(value) })),
    })),
    hasTorch(track) && html("label", {}, html("input", {
      type: "checkbox", checked: torch ? "" : null, onchange: applying(({ checked }) => (torch = checked)),
    }), "Torch"),
  ];
}

/** @param {HTMLElement} panel */
function draw(panel) {
  redraw(panel, camera && controls(camera));
  panel.hidden = !panel.children.length;
}

/**
 * A camera has opened. `reopen` opens the chosen lens in its place.
 * @param {MediaStreamTrack} track
 * @param {() => void} reopen
 */
export async function offerControls(track, reopen) {
  const devices = await navigator.mediaDevices.enumerateDevices().catch(() => []);
  if (track.readyState !== "live") return;
  camera = { track, reopen, lenses: devices.filter(({ kind, deviceId }) => kind === "videoinput" && deviceId) };
  panels.forEach(draw);
  if (choice.zoom || torch) await apply();
}

export function withdrawControls() {
  [camera, torch] = [null, false];
  panels.forEach(draw);
}

/** @returns {HTMLElement} It is hidden while there is nothing to choose. */
export function lensPanel() {
  const panel = html("div", { class: "panel lens" });
  panels.push(panel);
  draw(panel);
  return panel;
}
