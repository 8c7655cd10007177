"""Write the site. Every file but the page and the service worker has a hash in its path, so versions never mix."""

from __future__ import annotations

import base64
import io
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from hashlib import sha256
from pathlib import Path, PurePosixPath

from PIL import Image, ImageDraw
from platformdirs import user_cache_path

from setvision.errors import SetvisionError, os_cause
from setvision.record import symbols
from setvision.standalone import runtime
from setvision.standalone.packs import Packer, write_files

_HERE = Path(__file__).parent
_STATIC = _HERE.parent / "web" / "static"
_PART_BYTES = 1 << 19
_NOT_SENT_AS_FILES = {"compile.js", "service-worker.js", "supported.js"}
_MARK = ".setvision-site"  # It lists what the last build wrote, which the next may remove.
_VIOLET = "#5638b8"
_ICON_SIDES = (180, 192, 512)
_POLICY = (
    "default-src 'self'; script-src 'self' blob: 'wasm-unsafe-eval' '{script}'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; media-src 'self' data: blob:; frame-src 'self' blob:; connect-src 'self' data: blob:"
)


def write_site(folder: Path, tell: Callable[[str], None]) -> int:
    """The bytes that a first visit downloads. `folder` must be new, empty or an earlier site."""
    try:
        earlier = _earlier_files(folder)
        cache = Path(os.environ.get("SETVISION_CACHE") or user_cache_path("setvision", appauthor=False)) / "site"
        cache.mkdir(parents=True, exist_ok=True)
        runtime.program("node")
        runtime.fetch_all(cache, tell)
        with tempfile.TemporaryDirectory() as scratch:
            files = _site_files(dict(Packer(cache, Path(scratch)).packs()))
        _replace(folder, earlier, {**dict(_licences(cache)), **files})
    except OSError as error:
        raise SetvisionError(f"Cannot write {error.filename or folder}: {os_cause(error)}.") from error
    return sum(map(len, files.values()))


def _earlier_files(folder: Path) -> set[str]:
    if (folder / _MARK).is_file():
        names = (folder / _MARK).read_text("utf-8", "replace").splitlines()
        return {name for name in names if (folder / name).resolve().is_relative_to(folder.resolve())}
    if folder.exists() and not folder.is_dir():
        raise SetvisionError(f"Cannot write the site to {folder}: it is a file. Name a new or empty folder.")
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise SetvisionError(f"Cannot write the site to {folder}: it holds other files. Name a new or empty folder.")
    return set()


def _replace(folder: Path, earlier: set[str], files: Mapping[str, bytes]) -> None:
    """A host that serves the folder meanwhile has a whole version at every moment. Others' files stay."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as staging:
        write_files(Path(staging), files.items())
        (folder / _MARK).write_text("\n".join(sorted({*earlier, *files})), "utf-8")
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(Path(staging, name), folder / name)
    for name in earlier - {*files}:
        (folder / name).unlink(missing_ok=True)
        for parent in PurePosixPath(name).parents[:-1]:
            if (folder / parent).is_dir() and not any((folder / parent).iterdir()):
                (folder / parent).rmdir()
    (folder / _MARK).write_text("\n".join(sorted(files)), "utf-8")


def _site_files(packs: Mapping[str, bytes]) -> dict[str, bytes]:
    """In the order to write them in: the two that name a version come last."""
    parts = {
        f"packs/{name}-{_hash(packed)}.{start // _PART_BYTES}.bin": (name, packed[start : start + _PART_BYTES])
        for name, packed in packs.items()
        for start in range(0, len(packed), _PART_BYTES)
    }
    own, pages = dict(_page_files()), [path.read_bytes() for path in (_STATIC / "index.html", *_page_sources())]
    version = f"v-{_hash(repr([own, list(parts), pages]).encode())}"
    files = {f"{version}/{name}": content for name, content in own.items()}
    listed = [_entry(path, content) for path, content in files.items()]
    listed += [{**_entry(path, part), "pack": name} for path, (name, part) in parts.items()]
    # The page cannot hold its own hash or size.
    site = {"page": f"{version}/index.html", "files": [{"path": f"{version}/index.html", "bytes": 0}, *listed]}
    declared = f"const SITE = {json.dumps(site, separators=(',', ':'))};\n"
    page = _page(version, declared + _script("supported.js")).encode()
    return {
        **files,
        **{path: part for path, (_, part) in parts.items()},
        f"{version}/index.html": page,
        ".nojekyll": b"",
        "service-worker.js": (declared + _script("service-worker.js")).encode(),
        "index.html": page,
    }


def _page_sources() -> list[Path]:
    return [Path(__file__), _HERE / "start.html", _HERE / "js" / "supported.js"]


def _page_files() -> Iterator[tuple[str, bytes]]:
    """The folders keep their places, so that imports are the same as in the package."""
    for path in sorted([*_STATIC.rglob("*"), *_HERE.glob("js/*.js")]):
        if path.is_file() and path.suffix not in (".html", ".ts") and path.name not in _NOT_SENT_AS_FILES:
            yield path.relative_to(_HERE.parent).as_posix(), path.read_bytes()
    yield "web/static/place.js", b'export * from "../../standalone/js/place.js";\n'
    yield "web/static/symbols.js", symbols.as_script().encode()
    yield from ((f"icon-{side}.png", _icon(side)) for side in _ICON_SIDES)
    icons = [
        {"src": f"icon-{side}.png", "sizes": f"{side}x{side}", "type": "image/png", "purpose": "any maskable"}
        for side in _ICON_SIDES
    ]
    app = {"name": "setvision", "start_url": "../", "scope": "../", "display": "standalone", "icons": icons}
    yield "manifest.json", json.dumps({**app, "theme_color": _VIOLET, "background_color": _VIOLET}).encode()


def _page(version: str, script: str) -> str:
    """The served page, with its code held back until Python runs."""
    policy = _POLICY.format(script=_integrity(script.encode()))
    head = f"""<meta http-equiv="Content-Security-Policy" content="{policy}">
  <link rel="manifest" href="{version}/manifest.json">
  <link rel="apple-touch-icon" href="{version}/icon-{_ICON_SIDES[0]}.png">"""
    page = (_STATIC / "index.html").read_text("utf-8")
    for old, new in (
        ('<script type="module" src="/static/main.js"></script>', head),
        ('"/static/', f'"{version}/web/static/'),
        ("<body>", "<body>\n" + (_HERE / "start.html").read_text("utf-8")),
        ("<main", '<div id="site-notices" role="alert"></div>\n<main'),
        ("</body>", f"<script>{script}</script>\n</body>"),
    ):
        assert old in page, old
        page = page.replace(old, new)
    return page


def _script(name: str) -> str:
    return (_HERE / "js" / name).read_text("utf-8")


def _entry(path: str, content: bytes) -> dict[str, object]:
    return {"path": path, "bytes": len(content), "integrity": _integrity(content)}


def _hash(content: bytes) -> str:
    return sha256(content).hexdigest()[:12]


def _integrity(content: bytes) -> str:
    return f"sha256-{base64.b64encode(sha256(content).digest()).decode()}"


def _icon(side: int) -> bytes:
    """A card with one diamond, small enough for any shape that a phone cuts its icons to."""
    picture = Image.new("RGB", (1000, 1000), _VIOLET)
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((300, 210, 700, 790), 55, "white")
    pen.polygon([(500, 320), (610, 500), (500, 680), (390, 500)], _VIOLET)
    content = io.BytesIO()
    picture.resize((side, side), Image.Resampling.LANCZOS).save(content, "PNG")
    return content.getvalue()


def _licences(cache: Path) -> Iterator[tuple[str, bytes]]:
    """Those that the packages hold, and ours for the packages that hold none."""

    def is_licence(name: str) -> bool:
        return "/licenses/" in name or PurePosixPath(name).name.startswith(("LICENSE", "COPYING"))

    for package in runtime.SHIPPED:
        if texts := [b"%s\n\n%s" % (name.encode(), text) for name, text in package.files(cache, is_licence)]:
            yield f"licences/{package.name.lstrip('@').replace('/', '-')}.txt", b"\n\n".join(texts)
    yield from ((f"licences/{path.name}", path.read_bytes()) for path in sorted((_HERE / "licences").iterdir()))
    rows = [f"{each.name} {each.version}, from {'PyPI' if each.platform else 'npm'}\n" for each in runtime.SHIPPED]
    yield "licences/README.txt", "".join(["This site holds these packages, and setvision.\n\n", *rows]).encode()
