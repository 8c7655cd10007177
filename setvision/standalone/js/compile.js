// Run by Node as the site is built: `compile.js FOLDER LEVEL` puts bytecode beside each Python file there.
// Only the browser's own Python can make it, and with it the page starts several times sooner.

/** @type {any} */
const { process } = globalThis;
const { loadPyodide } = await import(new URL("pyodide/pyodide.mjs", import.meta.url).href);
const python = await loadPyodide();
python.mountNodeFS("/source", process.argv[2]);
const succeeded = python.runPython(`
import compileall, py_compile
compileall.compile_dir(
    "/source", ddir="", legacy=True, quiet=1, optimize=${process.argv[3]},
    invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
)`);
process.exit(succeeded ? 0 : 1);
export {};
