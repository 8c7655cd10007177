// Run the networks with ONNX Runtime. Its public `run` returns a promise, which Python could wait for only with JSPI.
// The WebAssembly beneath it is synchronous, so that is called, and every browser takes the same path.

import { arrayAt } from "./memory.js";

const LOG_ERRORS = 3;
const ALL_OPTIMISATIONS = 99;
const FLOAT32 = 1;
const ON_THE_CPU = 1;

/**
 * @param {any} ort The Emscripten module.
 * @param {WebAssembly.Memory} memory Python's.
 */
export function bindNetworks(ort, memory) {
  ort._OrtInit(1, LOG_ERRORS);
  const options = ort._OrtCreateSessionOptions(ALL_OPTIMISATIONS, true, true, 0, false, 0, 0, LOG_ERRORS, 0, 0);
  const runOptions = ort._OrtCreateRunOptions(LOG_ERRORS, 0, false, 0);
  const words = ort._malloc(4 * 16); // For arguments that go by address.
  /** @type {(index: number) => number} */
  const word = (index) => ort.HEAPU32[words / 4 + index];
  /** @type {(index: number) => number} */
  const at = (index) => words + 4 * index;
  /** @type {{ session: number, names: number[] }[]} */
  const networks = [];
  let answer = { tensor: 0, data: 0 };

  /** @param {boolean} succeeded */
  function check(succeeded) {
    if (succeeded) return;
    ort._OrtGetLastError(at(0), at(1));
    throw new Error(ort.UTF8ToString(word(1)));
  }

  /**
   * @template T
   * @param {Uint8Array} bytes
   * @param {(address: number) => T} use
   */
  function withCopyOf(bytes, use) {
    const address = ort._malloc(bytes.length);
    try {
      ort.HEAPU8.set(bytes, address);
      return use(address);
    } finally {
      ort._free(address);
    }
  }

  return {
    /** @param {number} id Of an ONNX file's bytes. The network has one input and one output. */
    load(id) {
      const { bytes } = arrayAt(memory, id);
      const session = withCopyOf(bytes, (address) => ort._OrtCreateSession(address, bytes.length, options));
      check(session !== 0);
      const names = [0, 1].map((index) => {
        check(ort._OrtGetInputOutputMetadata(session, index, at(0), at(1)) === 0);
        ort._OrtFree(word(1));
        return word(0);
      });
      return networks.push({ session, names }) - 1;
    },

    /**
     * The shape of the answer, which `take` must fetch next.
     * @param {number} network
     * @param {number} id
     */
    run(network, id) {
      const { session, names } = networks[network];
      const { bytes, shape } = arrayAt(memory, id);
      withCopyOf(bytes, (address) => {
        ort.HEAPU32.set(shape, words / 4);
        const input = ort._OrtCreateTensor(FLOAT32, address, bytes.length, words, shape.length, ON_THE_CPU);
        check(input !== 0);
        ort.HEAPU32.set([names[0], input, names[1], 0], words / 4);
        const fault = ort._OrtRun(session, at(0), at(1), 1, at(2), 1, at(3), runOptions);
        ort._OrtReleaseTensor(input);
        check(fault === 0);
      });
      const tensor = word(3);
      check(ort._OrtGetTensorData(tensor, at(0), at(1), at(2), at(3)) === 0);
      answer = { tensor, data: word(1) };
      const sides = Array.from(ort.HEAPU32.subarray(word(2) / 4, word(2) / 4 + word(3)));
      ort._OrtFree(word(2));
      return sides;
    },

    /** @param {number} id */
    take(id) {
      const { bytes } = arrayAt(memory, id);
      bytes.set(ort.HEAPU8.subarray(answer.data, answer.data + bytes.length));
      ort._OrtReleaseTensor(answer.tensor);
    },
  };
}
