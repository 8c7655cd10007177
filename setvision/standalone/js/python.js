// Start Python from the packs, with the bindings that stand_ins/ imports as `browser`.

import { bindNetworks } from "./networks.js";
import { bindOpenCV } from "./opencv.js";
import { bindPictures } from "./pictures.js";

/** @typedef {Record<string, Blob>} Packs Each is gzipped. */

const SITE_PACKAGES = "/lib/python3.14/site-packages";
const NOWHERE = "pack:/";

/**
 * @param {Packs} packs
 * @param {Record<string, string>} env
 * @returns {Promise<any>} Pyodide.
 */
export async function startPython(packs, env) {
  /** @type {(name: string, type?: string) => Response} */
  const unpacked = (name, type = "application/wasm") =>
    new Response(packs[name].stream().pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": type } });
  /** @type {(name: string) => Promise<ArrayBuffer>} */
  const bytes = (name) => unpacked(name).arrayBuffer();
  /** @type {(name: string) => Promise<any>} */
  const script = async (name) => {
    const address = URL.createObjectURL(await unpacked(name, "text/javascript").blob());
    return import(address).finally(() => URL.revokeObjectURL(address));
  };
  /** @type {(name: string) => Promise<any>} */
  const emscripten = async (name) =>
    (await script(`${name}.js`)).default({ wasmBinary: await bytes(`${name}.wasm`), numThreads: 1, locateFile: () => NOWHERE });

  // From here on the worker reaches no host at all. Pyodide asks for two packs, and opencv.js for a data URL.
  const fetchData = fetch;
  /** @type {Record<string, string>} */
  const asked = { "pyodide.asm.wasm": "python.wasm", "python_stdlib.zip": "stdlib.zip" };
  self.fetch = async (address) =>
    (String(address).startsWith("data:") ? fetchData(address) : unpacked(asked[String(address).replace(/.*\//, "")]));

  const [python, cv, ort, turbo] = await Promise.all([
    (async () => (await script("pyodide.js")).loadPyodide({
      indexURL: NOWHERE,
      lockFileContents: await unpacked("pyodide-lock.json").text(),
      createPyodideModule: (await script("python.js")).default,
      env,
    }))(),
    script("opencv.js").then((module) => module.default()),
    emscripten("onnx"),
    emscripten("jpeg"),
  ]);
  for (const name of ["libraries.zip", "setvision.zip", "models.zip"]) {
    python.unpackArchive(await bytes(name), "zip", { extractDir: SITE_PACKAGES });
  }
  const { memory } = python._module;
  const { instance } = await WebAssembly.instantiate(await bytes("kernels.wasm"), { env: { memory } });
  python.registerJsModule("browser", {
    kernels: new Map(Object.entries(instance.exports)),
    opencv: bindOpenCV(cv, memory),
    networks: bindNetworks(ort, memory),
    pictures: bindPictures(turbo, memory),
  });
  python.runPython("from setvision.standalone.stand_ins.installing import install; install()");
  return python;
}
