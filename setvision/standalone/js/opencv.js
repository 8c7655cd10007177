// Call any function of opencv.js for stand_ins/opencv_js.py, which says what each letter of a call means.

import { arrayAt } from "./memory.js";

/** @type {Record<string, number>} */
const DEPTHS = { B: 0, b: 1, H: 2, h: 3, i: 4, l: 4, f: 5, d: 6 };

/**
 * @param {any} cv
 * @param {WebAssembly.Memory} memory
 */
export function bindOpenCV(cv, memory) {
  /** @type {any[]} The matrices that the last call made, until Python takes them. */
  let made = [];

  /** @param {number} id */
  function matrixOf(id) {
    const { bytes, shape: [rows, columns = 1, channels = 1], type } = arrayAt(memory, id);
    const matrix = new cv.Mat(rows, columns, DEPTHS[type] + 8 * (channels - 1));
    matrix.data.set(bytes);
    return matrix;
  }

  /** @type {any[]} What must be deleted after the call. */
  const spent = [];
  /** @type {(list: any[], item: any) => any} */
  const held = (list, item) => list[list.push(item) - 1];
  /** @type {Record<string, (values: any[]) => any>} Each takes its values from the front. */
  const readers = {
    n: (values) => values.shift(),
    m: (values) => held(spent, matrixOf(values.shift())),
    e: () => held(spent, new cv.Mat()),
    o: () => held(made, new cv.Mat()),
    c: (values) => held(made, matrixOf(values.shift())),
    l: () => held(made, new cv.MatVector()),
    2: (values) => (([x, y]) => ({ x, y, width: x, height: y }))(values.splice(0, 2)),
    3: (values) => ({ type: values.shift(), maxCount: values.shift(), epsilon: values.shift() }),
    4: (values) => values.splice(0, 4),
    v(values) {
      const list = held(spent, new cv.MatVector());
      for (const id of values.splice(0, values.shift())) list.push_back(held(spent, matrixOf(id)));
      return list;
    },
  };

  /** @param {any} item */
  function matricesIn(item) {
    if (!(item instanceof cv.MatVector)) return [item];
    const matrices = Array.from({ length: item.size() }, (_, index) => item.get(index));
    item.delete();
    return matrices;
  }

  return {
    /** @param {string} name */
    constant: (name) => (typeof cv[name] === "number" ? cv[name] : cv[name]?.value),

    /**
     * @param {string} name
     * @param {string} letters
     * @param {any[]} values
     */
    call(name, letters, ...values) {
      try {
        const answer = cv[name](...Array.from(letters, (letter) => readers[letter](values)));
        if (!(answer instanceof cv.Mat)) return answer;
        made.unshift(answer);
      } catch (error) {
        spent.push(...made.splice(0));
        throw typeof error === "number" ? new Error(cv.exceptionFromPtr(error).msg) : error;
      } finally {
        for (const each of spent.splice(0)) each.delete();
        made = made.flatMap(matricesIn);
      }
    },

    /** The rows, columns and type of the next matrix in one number, or -1 when all are taken. */
    peek: () => (made.length ? (made[0].rows * 2 ** 24 + made[0].cols) * 2 ** 8 + made[0].type() : -1),

    /** @param {number} id */
    take(id) {
      const matrix = made.shift();
      arrayAt(memory, id).bytes.set(matrix.data);
      matrix.delete();
    },
  };
}
