// A replay's picture, with the cards of the take outlined. It can close in on them, since a phone's screen is small.

import { html } from "../dom.js";

const SIDE = 1280;
const MARGIN = 0.07; // Of the picture's long side: room for the hands.
const CLOSE_SHAPE = 1.15;
const WORTH_ZOOMING = 0.7;
const OUTLINE_GROWTH = 1.07; // So that the line hides none of the card.
const STROKES = [["#000a", 13], ["#ffc83c", 8]];

// The part of the picture, in its pixels, that holds these outlines.
function closeUp(outlines, size) {
  const spans = [0, 1].map((axis) => outlines.flat().map((point) => point[axis] * size[axis])).map((values) => [Math.min(...values), Math.max(...values)]);
  const [wide, tall] = spans.map(([low, high]) => high - low + 2 * MARGIN * Math.max(...size));
  const extent = [Math.max(wide, tall * CLOSE_SHAPE), Math.max(tall, wide / CLOSE_SHAPE)].map((length, axis) => Math.min(length, size[axis]));
  const corner = spans.map(([low, high], axis) => Math.max(0, Math.min(size[axis] - extent[axis], (low + high - extent[axis]) / 2)));
  return { corner, extent };
}

function grown(outline) {
  const centre = [0, 1].map((axis) => outline.reduce((sum, point) => sum + point[axis], 0) / outline.length);
  return outline.map((point) => point.map((value, axis) => centre[axis] + OUTLINE_GROWTH * (value - centre[axis])));
}

export function screen({ frames, deciding, width, height }) {
  const canvas = html("canvas", { width, height, role: "img", "aria-label": "The replay" });
  const size = [width, height];
  const whole = { corner: [0, 0], extent: size };
  const outlined = [frames[deciding], ...frames].find((frame) => frame.outlines.length);
  const close = outlined ? closeUp(outlined.outlines, size) : whole;

  function draw({ image, index }, zoomed) {
    const { corner, extent } = zoomed ? close : whole;
    const scale = SIDE / Math.max(...extent);
    const place = (point) => point.map((value, axis) => scale * (value * size[axis] - corner[axis]));
    const [across, down] = extent.map((length) => Math.round(scale * length));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    const pen = canvas.getContext("2d");
    pen.drawImage(image, ...place([0, 0]), scale * width, scale * height);
    pen.beginPath();
    for (const outline of frames[index].outlines) {
      grown(outline).forEach((point, number) => pen[number ? "lineTo" : "moveTo"](...place(point)));
      pen.closePath();
    }
    for (const [strokeStyle, lineWidth] of STROKES) Object.assign(pen, { strokeStyle, lineWidth, lineJoin: "round" }).stroke();
  }

  return { canvas, draw, canZoom: close.extent[0] * close.extent[1] < WORTH_ZOOMING * width * height };
}
