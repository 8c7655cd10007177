// AssemblyScript. opencv.js has no SIMD and a memory of its own, so the few cv2 functions that touch every pixel of
// every frame run here, in Python's memory. An `Array` is the address of a contiguous NumPy array, of uint8 unless
// said otherwise. Nothing here may allocate or hold static data: the memory is not ours.
// Some read a few bytes past an array's end, and ignore them. None writes there.

type Array = usize;

const MAX = 0, MIN = 1, SUBTRACT = 2;
const BORDER_REPLICATE = 1, BORDER_TRANSPARENT = 5;
const WEIGHT: f32 = 2048; // Of a whole pixel, in the fixed point that OpenCV resizes with.

// The fields of NumPy's PyArrayObject.
@inline function data(array: Array): usize { return load<usize>(array, 8); }
@inline function side(array: Array, axis: i32): i32 { return axis < load<i32>(array, 12) ? load<i32>(load<usize>(array, 16) + 4 * axis) : 1; }
@inline function rowLength(array: Array): i32 { return side(array, 1) * side(array, 2); }
@inline function length(array: Array): i32 { return side(array, 0) * rowLength(array); }

@inline function byte(at: usize): i32 { return <i32>load<u8>(at); }
@inline function saturated(level: f32): i32 { return <i32>min<f32>(max<f32>(nearest(level), 0), 255); }
@inline function clamped(index: i32, count: i32): i32 { return min(max(index, 0), count - 1); }

@inline function combineRun(how: i32, a: usize, b: usize, out: usize, count: i32): void {
  let at = 0;
  for (; at + 16 <= count; at += 16) {
    const x = v128.load(a + at), y = v128.load(b + at);
    v128.store(out + at, how == MAX ? i8x16.max_u(x, y) : how == MIN ? i8x16.min_u(x, y)
      : how == SUBTRACT ? i8x16.sub_sat_u(x, y) : v128.or(i8x16.sub_sat_u(x, y), i8x16.sub_sat_u(y, x)));
  }
  for (; at < count; at++) {
    const x = byte(a + at), y = byte(b + at);
    store<u8>(out + at, how == MAX ? max(x, y) : how == MIN ? min(x, y) : how == SUBTRACT ? max(x - y, 0) : abs(x - y));
  }
}

/** The greater, the lesser, the difference down to 0, or else the absolute difference. */
export function combine(how: i32, a: Array, b: Array, out: Array): void {
  combineRun(how, data(a), data(b), data(out), length(out));
}

/** Let `into` take the greater (MAX) or the lesser of itself and `from`, over `count` bytes. */
@inline function takeExtreme(how: i32, isFloat: bool, into: usize, from: usize, count: i32): void {
  if (!isFloat && count >= 16) {
    combineRun(how, into, from, into, count & ~15);
    combineRun(how, into + count - 16, from + count - 16, into + count - 16, 16); // Twice does no harm.
  } else if (!isFloat) combineRun(how, into, from, into, count);
  else {
    let at = 0;
    for (; at + 16 <= count; at += 16) {
      const x = v128.load(into + at), y = v128.load(from + at);
      v128.store(into + at, how == MAX ? f32x4.pmax(x, y) : f32x4.pmin(x, y));
    }
    for (; at < count; at += 4) {
      const x = load<f32>(into + at), y = load<f32>(from + at);
      store<f32>(into + at, how == MAX ? max(x, y) : min(x, y));
    }
  }
}

/** Dilate (MAX) or erode (MIN) with a rectangle, in uint8 or float32. `between` is spare, and of the picture's size. */
export function spread(how: i32, src: Array, isFloat: bool, width: i32, height: i32, between: Array, out: Array): void {
  const pixel = side(src, 2) * (isFloat ? 4 : 1), row = side(src, 1) * pixel, total = side(src, 0) * row;
  const from = data(src), middle = data(between), to = data(out);
  memory.copy(middle, from, total);
  for (let dy = -(height / 2); dy < height - height / 2; dy++) {
    if (dy) takeExtreme(how, isFloat, middle + max(-dy, 0) * row, from + max(dy, 0) * row, total - abs(dy) * row);
  }
  memory.copy(to, middle, total);
  for (let dx = -(width / 2); dx < width - width / 2; dx++) {
    for (let start = 0; dx && start < total; start += row) {
      takeExtreme(how, isFloat, to + start + max(-dx, 0) * pixel, middle + start + max(dx, 0) * pixel, row - abs(dx) * pixel);
    }
  }
}

/** Fill one of the rows of 256 in `tables` with `gain * level + offset`, or with its absolute value. */
export function line(tables: Array, row: i32, gain: f32, offset: f32, absolute: bool): void {
  const to = data(tables) + 256 * row;
  for (let level = 0; level < 256; level++) {
    const value = <f32>(<f64>level * gain + offset);
    store<u8>(to + level, saturated(absolute ? abs(value) : value));
  }
}

/** With `step` 256, each of three channels has its own table. With 0, all have the first. */
export function lookUp(src: Array, tables: Array, step: i32, out: Array): void {
  const from = data(src), to = data(out), count = length(src), first = data(tables);
  const second = first + step, third = second + step;
  let at = 0;
  for (; at + 3 <= count; at += 3) {
    store<u8>(to + at, byte(first + byte(from + at)));
    store<u8>(to + at, byte(second + load<u8>(from + at, 1)), 1);
    store<u8>(to + at, byte(third + load<u8>(from + at, 2)), 2);
  }
  for (; at < count; at++) store<u8>(to + at, byte(first + byte(from + at)));
}

@inline function fourLevels(at: usize): v128 { return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(at)))); }

/** Round four floats to even, and store `count` of them as bytes. */
@inline function storeLevels(to: usize, levels: v128, count: i32): void {
  const whole = i32x4.trunc_sat_f32x4_s(f32x4.nearest(levels)), halves = i16x8.narrow_i32x4_s(whole, whole);
  let four = i32x4.extract_lane(i8x16.narrow_i16x8_u(halves, halves), 0);
  if (count >= 4) store<i32>(to, four);
  else for (let at = 0; at < count; at++, four >>= 8) store<u8>(to + at, four);
}

export function divide(a: Array, b: Array, scale: f32, out: Array): void {
  const above = data(a), below = data(b), to = data(out), count = length(out);
  for (let at = 0; at < count; at += 4) {
    const by = fourLevels(below + at), ratio = f32x4.div(f32x4.mul(fourLevels(above + at), f32x4.splat(scale)), by);
    storeLevels(to + at, v128.and(ratio, f32x4.ne(by, f32x4.splat(0))), count - at);
  }
}

/** The absolute value of `gain * src + offset`, where `src` is of float32. */
export function scaleFloats(src: Array, gain: f32, offset: f32, out: Array): void {
  const from = data(src), to = data(out), count = length(out);
  for (let at = 0; at < count; at += 4) {
    storeLevels(to + at, f32x4.abs(f32x4.add(f32x4.mul(v128.load(from + 4 * at), f32x4.splat(gain)), f32x4.splat(offset))), count - at);
  }
}

/** One of three channels. */
export function channel(src: Array, index: i32, out: Array): void {
  const count = length(out), to = data(out), lanes = i8x16.add(i8x16(0, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33, 36, 39, 42, 45), i8x16.splat(<i8>index));
  const second = i8x16.sub(lanes, i8x16.splat(16)), third = i8x16.sub(lanes, i8x16.splat(32)); // Out of range gives 0.
  let at = 0, from = data(src);
  for (; at + 16 <= count; at += 16, from += 48) {
    const most = v128.or(i8x16.swizzle(v128.load(from), lanes), i8x16.swizzle(v128.load(from, 16), second));
    v128.store(to + at, v128.or(most, i8x16.swizzle(v128.load(from, 32), third)));
  }
  for (; at < count; at++, from += 3) store<u8>(to + at, byte(from + index));
}

/** Put three channels into `out`, from its channel `first` on. */
export function insert(src: Array, out: Array, first: i32): void {
  const step = side(out, 2), end = data(src) + length(src);
  for (let from = data(src), to = data(out) + first; from < end; from += 3, to += step) {
    store<u16>(to, load<u16>(from));
    store<u8>(to, load<u8>(from, 2), 2);
  }
}

/** BGR from RGB or RGBA, or RGB from BGR. */
export function reverse(src: Array, out: Array): void {
  const step = side(src, 2), end = data(out) + length(out);
  const order = step == 3 ? i8x16(2, 1, 0, 5, 4, 3, 8, 7, 6, 11, 10, 9, 0, 0, 0, 0) : i8x16(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0);
  let from = data(src), to = data(out);
  for (; to + 16 <= end; from += 4 * step, to += 12) v128.store(to, i8x16.swizzle(v128.load(from), order));
  for (; to < end; from += step, to += 3) {
    for (let index = 0; index < 3; index++) store<u8>(to + index, byte(from + 2 - index));
  }
}

export function copyWhere(src: Array, mask: Array, out: Array): void {
  const from = data(src), where = data(mask), to = data(out), channels = side(src, 2), count = length(mask);
  for (let at = 0; at < count;) {
    const start = at;
    while (at < count && byte(where + at)) at++;
    if (at > start) memory.copy(to + start * channels, from + start * channels, (at - start) * channels);
    else at++;
  }
}

export function grey(src: Array, out: Array): void {
  const end = data(out) + length(out);
  for (let from = data(src), to = data(out); to < end; from += 3, to++) {
    store<u8>(to, (3735 * byte(from) + 19235 * byte(from + 1) + 9798 * byte(from + 2) + 16384) >> 15);
  }
}

/** Count each channel's levels into `counts`, of int32 (channels, 256). A `mask` of 0 is none. */
export function histogram(src: Array, mask: Array, counts: Array): void {
  const from = data(src), channels = side(src, 2), count = side(src, 0) * side(src, 1), where = mask ? data(mask) : 0;
  for (let channel = 0; channel < channels; channel++) {
    const bins = data(counts) + 1024 * channel;
    for (let at = 0; at < count; at++) {
      if (where && !byte(where + at)) continue;
      const bin = bins + 4 * byte(from + at * channels + channel);
      store<i32>(bin, load<i32>(bin) + 1);
    }
  }
}

/** A Gaussian of 3 by 3, mirrored at the edges. `sums` is a spare row of uint16. */
export function blur(src: Array, sums: Array, out: Array): void {
  const rows = side(src, 0), row = rowLength(src), channels = side(src, 2), sum = data(sums);
  for (let y = 0; y < rows; y++) {
    const here = data(src) + y * row, to = data(out) + y * row;
    const above = y ? here - row : here + row, below = y < rows - 1 ? here + row : here - row;
    let x = 0;
    for (; x + 8 <= row; x += 8) {
      const outer = i16x8.add(v128.load8x8_u(above + x), v128.load8x8_u(below + x));
      v128.store(sum + 2 * x, i16x8.add(outer, i16x8.shl(v128.load8x8_u(here + x), 1)));
    }
    for (; x < row; x++) store<u16>(sum + 2 * x, byte(above + x) + 2 * byte(here + x) + byte(below + x));
    for (x = 0; x < row;) {
      const at = sum + 2 * x, left = x < channels ? at + 2 * channels : at - 2 * channels;
      const right = x < row - channels ? at + 2 * channels : at - 2 * channels;
      if (x >= channels && x + 8 <= row - channels) {
        const total = i16x8.add(i16x8.add(v128.load(left), v128.load(right)), i16x8.shl(v128.load(at), 1));
        const level = i16x8.shr_u(i16x8.add(total, i16x8.splat(8)), 4);
        v128.store64_lane(to + x, i8x16.narrow_i16x8_u(level, level), 0);
        x += 8;
      } else store<u8>(to + x++, (<i32>load<u16>(left) + 2 * <i32>load<u16>(at) + <i32>load<u16>(right) + 8) >> 4);
    }
  }
}

/** The mean of each square of `factor` pixels a side, for three channels. */
export function shrink(src: Array, factor: i32, out: Array): void {
  const row = rowLength(src), rows = side(out, 0), rowOut = rowLength(out), share = <f32>1 / <f32>(factor * factor);
  for (let y = 0; y < rows; y++) {
    const start = data(src) + y * factor * row, to = data(out) + y * rowOut;
    let x = 0;
    for (; factor == 2 && x + 8 <= rowOut; x += 6) { // Two pixels at a time, with like channels brought side by side.
      const upper = v128.load(start + 2 * x), lower = v128.load(start + row + 2 * x);
      const pairs = i8x16(0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11, 0, 0, 0, 0);
      const total = i16x8.add(i16x8.extadd_pairwise_i8x16_u(i8x16.swizzle(upper, pairs)), i16x8.extadd_pairwise_i8x16_u(i8x16.swizzle(lower, pairs)));
      const level = i16x8.shr_u(i16x8.add(total, i16x8.splat(2)), 2);
      v128.store64_lane(to + x, i8x16.narrow_i16x8_u(level, level), 0);
    }
    for (; x < rowOut; x += 3) {
      let blue = 0, green = 0, red = 0;
      for (let dy = 0; dy < factor; dy++) {
        for (let at = start + dy * row + x * factor, end = at + 3 * factor; at < end; at += 3) {
          blue += byte(at), green += byte(at + 1), red += byte(at + 2);
        }
      }
      const half: f32 = factor == 2 ? 0.125 : 0; // OpenCV rounds halves up when it halves, and otherwise to even.
      store<u8>(to + x, saturated(<f32>blue * share + half));
      store<u8>(to + x, saturated(<f32>green * share + half), 1);
      store<u8>(to + x, saturated(<f32>red * share + half), 2);
    }
  }
}

/** Both weights of a blend, side by side in each 32 bits. */
@inline function weights(share: i32): v128 { return i32x4.splat((share << 16) | (<i32>WEIGHT - share)); }

/** The pixel at `at` blended with the next, as three 32-bit lanes. It reads two bytes past them. */
@inline function blended(at: usize, by: v128): v128 {
  return i32x4.dot_i16x8_s(i8x16.swizzle(v128.load64_zero(at), i8x16(0, -1, 3, -1, 1, -1, 4, -1, 2, -1, 5, -1, -1, -1, -1, -1)), by);
}

@inline function storePixel(to: usize, lanes: v128): void {
  const packed = i32x4.extract_lane(i8x16.swizzle(lanes, i8x16(0, 4, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)), 0);
  store<u16>(to, packed);
  store<u8>(to, packed >> 16, 2);
}

/** Bilinear, for three channels, with OpenCV's roundings. `columns` is spare, of int32 (width, 2). */
export function resize(src: Array, columns: Array, out: Array): void {
  const rows = side(src, 0), width = side(src, 1), rowsOut = side(out, 0), widthOut = side(out, 1), plan = data(columns);
  for (let x = 0; x < widthOut; x++) {
    const place = min(max<f32>(<f32>((x + 0.5) * width / widthOut - 0.5), 0), <f32>(width - 1));
    store<i32>(plan + 8 * x, 3 * <i32>place);
    store<i32>(plan + 8 * x, <i32>nearest((place - floor(place)) * WEIGHT), 4);
  }
  for (let y = 0, to = data(out); y < rowsOut; y++) {
    const place = <f32>((y + 0.5) * rows / rowsOut - 0.5), top = <i32>floor(place), share = <i32>nearest((place - floor(place)) * WEIGHT);
    const upper = data(src) + clamped(top, rows) * 3 * width, lower = data(src) + clamped(top + 1, rows) * 3 * width;
    const ofUpper = i32x4.splat(<i32>WEIGHT - share), ofLower = i32x4.splat(share);
    for (let x = 0; x < widthOut; x++, to += 3) {
      const left = load<i32>(plan + 8 * x), by = weights(load<i32>(plan + 8 * x, 4));
      const above = i32x4.shr_s(i32x4.dot_i16x8_s(i32x4.shr_s(blended(upper + left, by), 4), ofUpper), 16);
      const below = i32x4.shr_s(i32x4.dot_i16x8_s(i32x4.shr_s(blended(lower + left, by), 4), ofLower), 16);
      storePixel(to, i32x4.shr_s(i32x4.add(i32x4.add(above, below), i32x4.splat(2)), 2));
    }
  }
}

function sampleAtEdge(from: usize, width: i32, rows: i32, x: f32, y: f32, border: i32, to: usize): void {
  const left = <i32>floor(min<f32>(max<f32>(x, -2), <f32>width)), top = <i32>floor(min<f32>(max<f32>(y, -2), <f32>rows));
  const across = min<f32>(max<f32>(x - <f32>left, 0), 1), down = min<f32>(max<f32>(y - <f32>top, 0), 1);
  for (let channel = 0; channel < 3; channel++) {
    let level: f32 = 0;
    for (let corner = 0; corner < 4; corner++) {
      const u = left + (corner & 1), v = top + (corner >> 1), isInside = <u32>u < <u32>width && <u32>v < <u32>rows;
      const found = isInside || border == BORDER_REPLICATE ? byte(from + 3 * (clamped(v, rows) * width + clamped(u, width)) + channel)
        : border == BORDER_TRANSPARENT ? byte(to + channel) : 0;
      level += <f32>found * (corner & 1 ? across : 1 - across) * (corner >> 1 ? down : 1 - down);
    }
    store<u8>(to + channel, saturated(level));
  }
}

@inline function sample(from: usize, width: i32, rows: i32, x: f32, y: f32, border: i32, to: usize): void {
  if (x >= 0 && y >= 0 && x < <f32>(width - 1) && y < <f32>(rows - 1)) {
    const u = <i32>(x * WEIGHT), v = <i32>(y * WEIGHT), by = weights(u & 2047);
    const at = from + 3 * ((v >> 11) * width + (u >> 11));
    const both = v128.or(i32x4.shr_s(blended(at, by), 4), i32x4.shl(i32x4.shr_s(blended(at + 3 * width, by), 4), 16));
    storePixel(to, i32x4.shr_s(i32x4.add(i32x4.dot_i16x8_s(both, weights(v & 2047)), i32x4.splat(1 << 17)), 18));
  } else sampleAtEdge(from, width, rows, x, y, border, to);
}

/** Bilinear, for three channels. `toSource` is a homography of float32. */
export function warp(src: Array, toSource: Array, border: i32, out: Array): void {
  const from = data(src), rows = side(src, 0), width = side(src, 1), rowsOut = side(out, 0), widthOut = side(out, 1), m = data(toSource);
  const xStep = load<f32>(m), yStep = load<f32>(m, 12), wStep = load<f32>(m, 24);
  for (let v = 0, to = data(out); v < rowsOut; v++) {
    const x = load<f32>(m, 4) * <f32>v + load<f32>(m, 8), y = load<f32>(m, 16) * <f32>v + load<f32>(m, 20);
    const w = load<f32>(m, 28) * <f32>v + load<f32>(m, 32);
    for (let u: f32 = 0; u < <f32>widthOut; u += 1, to += 3) {
      const scale = <f32>1 / (w + wStep * u);
      sample(from, width, rows, (x + xStep * u) * scale, (y + yStep * u) * scale, border, to);
    }
  }
}

/** Bilinear, for three channels. `xs` and `ys` are of float32. */
export function remap(src: Array, xs: Array, ys: Array, border: i32, out: Array): void {
  const from = data(src), rows = side(src, 0), width = side(src, 1), count = length(xs), x = data(xs), y = data(ys), to = data(out);
  for (let at = 0; at < count; at++) sample(from, width, rows, load<f32>(x + 4 * at), load<f32>(y + 4 * at), border, to + 3 * at);
}

/** Points of float32 through a homography of float64. */
export function project(points: Array, homography: Array, out: Array): void {
  const from = data(points), to = data(out), m = data(homography), end = 4 * length(points);
  for (let at = 0; at < end; at += 8) {
    const x = <f64>load<f32>(from + at), y = <f64>load<f32>(from + at, 4);
    const w = load<f64>(m, 48) * x + load<f64>(m, 56) * y + load<f64>(m, 64), scale = abs(w) > f32.EPSILON ? 1 / w : 0;
    store<f32>(to + at, <f32>((load<f64>(m) * x + load<f64>(m, 8) * y + load<f64>(m, 16)) * scale));
    store<f32>(to + at, <f32>((load<f64>(m, 24) * x + load<f64>(m, 32) * y + load<f64>(m, 40)) * scale), 4);
  }
}
