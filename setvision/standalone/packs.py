"""The large files that the worker starts from: Python, its libraries, this package, OpenCV and ONNX Runtime."""

from __future__ import annotations

import gzip
import io
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path, PurePosixPath

from setvision.errors import SetvisionError
from setvision.files import SAMPLE_PHOTO, shipped, write_whole
from setvision.standalone import runtime
from setvision.standalone.runtime import Package

_HERE = Path(__file__).parent
_FOR_A_COMPUTER = {"cli", "window", "models", "sample_images", "js", "licences", "static", "__pycache__"}
_UNUSED_IN_WHEELS = {"tests", "testing", "f2py", "_pyinstaller", "_examples", "include", "doc"}
_UNUSED_IN_PYTHON = {"pydoc_data", "_pyrepl", "unittest", "xmlrpc", "wsgiref", "dbm", "sqlite3", "curses", "venv"}
_AS_THEY_COME = {
    "pyodide.js": (runtime.PYODIDE, "pyodide.mjs"),
    "python.js": (runtime.PYODIDE, "pyodide.asm.mjs"),
    "python.wasm": (runtime.PYODIDE, "pyodide.asm.wasm"),
    "pyodide-lock.json": (runtime.PYODIDE, "pyodide-lock.json"),
    "onnx.js": (runtime.ONNX, "dist/ort-wasm-simd-threaded.mjs"),
    "onnx.wasm": (runtime.ONNX, "dist/ort-wasm-simd-threaded.wasm"),
    "opencv.js": (runtime.OPENCV, "lib/opencv_js.js"),
    "jpeg.js": (runtime.JPEG, "dist/libjpegturbowasm.js"),
    "jpeg.wasm": (runtime.JPEG, "dist/libjpegturbowasm.wasm"),
}
_KERNEL_OPTIONS = ("-O3", "--enable", "simd", "--runtime", "stub", "--importMemory", "--noExportMemory", "--noAssert")


class Packer:
    """What it makes is kept in `cache`, under a hash of all that it was made from. It works in `scratch`."""

    def __init__(self, cache: Path, scratch: Path) -> None:
        self._cache, self._scratch = cache, scratch

    def packs(self) -> Iterator[tuple[str, bytes]]:
        """Each one's name and gzipped content. Any host then sends them small, whatever it would compress itself."""
        for name, (package, path) in _AS_THEY_COME.items():
            yield self._pack(name, [package.sha256], partial(self._file, package, path))
        python, wheels = runtime.PYODIDE.sha256, [wheel.sha256 for wheel in runtime.WHEELS]
        yield self._pack("stdlib.zip", [python], lambda: self._compiled(self._standard_library()))
        yield self._pack("libraries.zip", [python, *wheels], lambda: self._compiled(self._libraries()))
        source, data = dict(_own_files()), dict(_own_data())
        yield self._pack("setvision.zip", [python, *source.items()], lambda: self._compiled(source, strip=False))
        yield self._pack("models.zip", data.items(), lambda: _zipped(data))
        kernels = _HERE / "js" / "kernels.ts"
        yield self._pack("kernels.wasm", [runtime.COMPILER, kernels.read_bytes()], lambda: self._kernels(kernels))

    def _pack(self, name: str, sources: Iterable[object], make: Callable[[], bytes]) -> tuple[str, bytes]:
        recipe = [Path(__file__).read_bytes(), (_HERE / "js" / "compile.js").read_bytes(), *sources]
        path = self._cache / f"{name}-{sha256(repr(recipe).encode()).hexdigest()[:20]}.gz"
        try:
            gzip.decompress(packed := path.read_bytes())
        except Exception:  # It is missing, or damaged in any of gzip's many ways.
            for older in self._cache.glob(f"{name}-*.gz"):
                older.unlink(missing_ok=True)
            write_whole(path, packed := gzip.compress(make(), 6, mtime=0))
        return name, packed

    def _file(self, package: Package, path: str) -> bytes:
        content = next(package.files(self._cache, path.__eq__))[1]
        is_no_module = path.endswith("libjpegturbowasm.js")
        return content + b"\nexport default libjpegturbowasm;\n" * is_no_module

    def _standard_library(self) -> dict[str, bytes]:
        with zipfile.ZipFile(io.BytesIO(self._file(runtime.PYODIDE, "python_stdlib.zip"))) as archive:
            names = [name for name in archive.namelist() if name.partition("/")[0] not in _UNUSED_IN_PYTHON]
            return {name: archive.read(name) for name in names if not name.endswith("/")}

    def _libraries(self) -> dict[str, bytes]:
        def is_used(name: str) -> bool:
            is_code = name.endswith((".py", "wasm32-emscripten.so"))
            return is_code and _UNUSED_IN_WHEELS.isdisjoint(PurePosixPath(name).parts)

        return dict(file for wheel in runtime.WHEELS for file in wheel.files(self._cache, is_used))

    def _compiled(self, files: Mapping[str, bytes], strip: bool = True) -> bytes:
        """A zip of these, with bytecode in place of each Python file. `strip` leaves out docstrings and asserts."""
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        write_files(folder, files.items())
        self._node(self._python_compiler, folder, 2 * strip)
        names = [name + "c" * name.endswith(".py") for name in files]
        return _zipped({name: (folder / name).read_bytes() for name in names})

    @cached_property
    def _python_compiler(self) -> Path:
        write_files(self._scratch / "pyodide", runtime.PYODIDE.files(self._cache, bool))
        write_files(self._scratch, [("compile.mjs", (_HERE / "js" / "compile.js").read_bytes())])
        return self._scratch / "compile.mjs"

    def _kernels(self, source: Path) -> bytes:
        modules, made = self._scratch / "node_modules", self._scratch / "kernels.wasm"
        for package in runtime.COMPILER:
            write_files(modules / package.name, package.files(self._cache, lambda name: "bin/wasm" not in name))
        write_files(self._scratch, [(source.name, source.read_bytes())])
        self._node(modules / "assemblyscript" / "bin" / "asc.js", source.name, "-o", made.name, *_KERNEL_OPTIONS)
        return made.read_bytes()

    def _node(self, *arguments: object) -> None:
        command = [runtime.program("node"), *map(str, arguments)]
        ran = subprocess.run(command, cwd=self._scratch, capture_output=True, text=True, errors="replace")
        if ran.returncode:
            said = " ".join((ran.stderr or ran.stdout).split())[-300:]
            raise SetvisionError(f"Node.js could not compile the site. It must be version 20 or later. It said: {said}")


def write_files(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    for name, content in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _own_files() -> Iterator[tuple[str, bytes]]:
    package = _HERE.parent
    for path in sorted(package.rglob("*")):
        if path.is_file() and _FOR_A_COMPUTER.isdisjoint(path.relative_to(package).parts):
            yield path.relative_to(package.parent).as_posix(), path.read_bytes()
    yield "setvision/web/static/empty", b""  # The host sends the page's files, and the routes expect their folder.


def _own_data() -> Iterator[tuple[str, bytes]]:
    models = [f"models/{path.name}" for path in sorted(shipped("models").iterdir()) if path.suffix != ".md"]
    return ((f"setvision/{name}", shipped(name).read_bytes()) for name in (*models, SAMPLE_PHOTO))


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """With no dates, so that the same files give the same bytes, and a phone need not fetch them again."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return content.getvalue()
