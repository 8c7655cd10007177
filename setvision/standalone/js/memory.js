// NumPy's arrays, read where they lie in Python's memory. Python hands one over as its `id`, so no proxy is made.

/** @typedef {{ bytes: Uint8Array<ArrayBuffer>, shape: number[], type: string }} NumPyArray `type` is the dtype's letter. */

/**
 * The view lasts only until Python next allocates. The array must be contiguous.
 * @param {WebAssembly.Memory} memory
 * @param {number} id
 * @returns {NumPyArray}
 */
export function arrayAt(memory, id) {
  // The fields of PyArrayObject and PyArray_Descr, which are part of NumPy's binary interface.
  const [, , data, axes, sides, strides, , dtype] = new Uint32Array(memory.buffer, id, 8);
  const shape = Array.from(new Uint32Array(memory.buffer, sides, axes));
  const type = String.fromCharCode(new Uint8Array(memory.buffer, dtype + 13, 1)[0]);
  const size = strides ? shape.reduce((product, side) => product * side, ITEM_BYTES[type]) : 0;
  return { bytes: new Uint8Array(memory.buffer, data, size), shape, type };
}

/** @type {Record<string, number>} */
const ITEM_BYTES = { B: 1, b: 1, H: 2, h: 2, i: 4, l: 4, f: 4, d: 8 };
