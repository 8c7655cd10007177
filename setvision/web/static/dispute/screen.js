// A replay's picture, with the cards of the take outlined. It can close in on them, since a phone's screen is small.

import { html } from "../dom.js";

const SIDE = 1280;
const MARGIN = 0.1;
const STROKES = [["#000a", 9], ["#ffc83c", 5]];
const WHOLE = { left: 0, top: 0, share: 1 };

// The part of the picture, of the same shape as the whole, that holds the cards where they lay.
function closeUp(frames) {
  const points = frames.find((frame) => frame.outlines.length)?.outlines.flat();
  if (!points) return WHOLE;
  const spans = [0, 1].map((axis) => points.map((point) => point[axis])).map((values) => [Math.min(...values), Math.max(...values)]);
  const share = Math.min(1, Math.max(...spans.map(([low, high]) => high - low)) + 2 * MARGIN);
  const [left, top] = spans.map(([low, high]) => Math.max(0, Math.min(1 - share, (low + high - share) / 2)));
  return { left, top, share };
}

export function screen({ frames, deciding, width, height }) {
  const scale = SIDE / Math.max(width, height);
  const canvas = html("canvas", { width: Math.round(width * scale), height: Math.round(height * scale), role: "img", "aria-label": "The replay" });
  const close = closeUp([frames[deciding], ...frames]);

  function draw({ image, index }, zoomed) {
    const { left, top, share } = zoomed ? close : WHOLE;
    const place = ([x, y]) => [(canvas.width * (x - left)) / share, (canvas.height * (y - top)) / share];
    const pen = canvas.getContext("2d");
    pen.drawImage(image, ...place([0, 0]), canvas.width / share, canvas.height / share);
    pen.beginPath();
    for (const outline of frames[index].outlines) {
      outline.forEach((point, corner) => pen[corner ? "lineTo" : "moveTo"](...place(point)));
      pen.closePath();
    }
    for (const [strokeStyle, lineWidth] of STROKES) Object.assign(pen, { strokeStyle, lineWidth, lineJoin: "round" }).stroke();
  }

  return { canvas, draw, canZoom: close.share < 1 - MARGIN };
}
