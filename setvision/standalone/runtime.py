"""The packages that a site runs on, each pinned and checked by its hash. npm and pip fetch them, once."""

from __future__ import annotations

import importlib.util
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from setvision.errors import SetvisionError

_BROWSER = "pyemscripten_2026_0_wasm32"
_PIP_OPTIONS = ("--no-deps", "--only-binary", ":all:", "--python-version", "3.14")
_FETCH_SECONDS = 900


@dataclass(frozen=True)
class Package:
    """With a `platform` it is a wheel from PyPI, and otherwise it is from npm."""

    name: str
    version: str
    sha256: str
    platform: str | None = None

    def path_in(self, cache: Path) -> Path:
        return cache / f"{self.name.replace('/', '-')}-{self.version}.{'whl' if self.platform else 'tgz'}"

    def files(self, cache: Path, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
        if self.platform:
            with zipfile.ZipFile(self.path_in(cache)) as wheel:
                yield from ((name, wheel.read(name)) for name in wheel.namelist() if name[-1] != "/" and wanted(name))
            return
        with tarfile.open(self.path_in(cache)) as archive:
            for member in archive:
                if wanted(name := member.name.partition("/")[2]) and (file := archive.extractfile(member)):
                    yield name, file.read()


PYODIDE = Package("pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb")
ONNX = Package("onnxruntime-web", "1.31.1", "bdccdb9fbb9ab537247c0c734e9b1d2b1b338b4f2a09faa58f0dc1cfa27c312c")
OPENCV = Package(
    "@opencvjs/web", "4.13.0-release.1", "0e6ea0dc8b945461710e7a959577e18506fe01b5c6f240e5cb71950f74541523"
)
JPEG = Package(
    "@cornerstonejs/codec-libjpeg-turbo-8bit",
    "1.2.8",
    "fd9ff70c1199c88cd196fdf975353d0146aa7b25d27b2ed63bfce831b6a1592a",
)
WHEELS = (
    Package("numpy", "2.6.0rc1", "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8", _BROWSER),
    Package("starlette", "1.11.2", "90b90d0111f9dee1411d613b4a57efb31e6cd8c3f506efddd5f7b15dd32e1aa1", _BROWSER),
    Package("anyio", "4.16.0", "c66ae634e0b8228396b801741beb3294326d4b6102f7bba4041c0dfb58c29026", _BROWSER),
    Package("idna", "3.22", "31a31af1332d71003834bba75d6ace36b5c68932a27e803d745d3fb0e78988e4", _BROWSER),
    Package(
        "typing_extensions", "4.16.0", "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8", _BROWSER
    ),
    Package("jinja2", "3.1.6", "85ece4451f492d0c13c5dd7c13a64681a86afae63a5f347908daf103ce6d2f67", _BROWSER),
    Package("segno", "1.6.6", "28c7d081ed0cf935e0411293a465efd4d500704072cdb039778a2ab8736190c7", _BROWSER),
    # It has no wheel for a browser, and falls back on Python when its compiled part is left out.
    Package(
        "markupsafe",
        "3.0.4",
        "a8e9f292fcda89b324f2f5c91d13f1424a153e40fc2756f38ee23b15835ff300",
        "manylinux2014_x86_64",
    ),
)
COMPILER = (
    Package("assemblyscript", "0.28.20", "26696c1bbb716bd85a0fbd38c7efbda186c83bc648ba4f78369d432081b4b1cb"),
    Package("binaryen", "131.0.0-nightly.20260721", "ed375d90d259924799147788d66ed70ce6e65454b69df577e09f2c4d17c00f6c"),
    Package("long", "5.3.2", "68033e466773df7d52c9e59341bb729d83716cd920c56460395724456d646b26"),
)
"""These compile js/kernels.ts, and are no part of the site."""

SHIPPED = (PYODIDE, ONNX, OPENCV, JPEG, *WHEELS)


def fetch_all(cache: Path, tell: Callable[[str], None]) -> None:
    """Bring every package into the cache, unless it is there with the right hash."""
    missing = [package for package in (*SHIPPED, *COMPILER) if not _is_genuine(package, package.path_in(cache))]
    if missing:
        tell(f"Fetching {len(missing)} packages from npm and PyPI. This needs the network, once.")
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(lambda package: _fetch(package, cache), missing))


def program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise SetvisionError(
            f"Building the site needs Node.js 20 or later with npm, and {name} is missing. Install it."
        )
    return path


def _is_genuine(package: Package, path: Path) -> bool:
    return path.is_file() and sha256(path.read_bytes()).hexdigest() == package.sha256


def _fetch(package: Package, cache: Path) -> None:
    if package.platform:
        wanted = f"{package.name}=={package.version}"
        command = [*_pip(), "download", *_PIP_OPTIONS, "--platform", package.platform, wanted]
    else:
        command = [program("npm"), "pack", "--ignore-scripts", "--fetch-retries=0", f"{package.name}@{package.version}"]
    named = f"{package.name} {package.version} from {'PyPI' if package.platform else 'npm'}"
    with tempfile.TemporaryDirectory(dir=cache) as folder:
        try:
            subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=_FETCH_SECONDS)
        except subprocess.SubprocessError as error:
            raise SetvisionError(f"Cannot fetch {named}. Building the site needs the network: check it.") from error
        if not (fetched := [path for path in Path(folder).iterdir() if _is_genuine(package, path)]):
            raise SetvisionError(f"{named} does not have the expected hash, so it is not used. Check your registry.")
        fetched[0].replace(package.path_in(cache))


def _pip() -> list[str]:
    """pipx and uv install a program without pip."""
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if path := shutil.which("pip3") or shutil.which("pip"):
        return [path]
    raise SetvisionError("Building the site needs pip, which is missing. Install it.")
