"""Where `find` and `check` put their pictures: a file, a folder or a window. Never over a photo."""

from __future__ import annotations

import io
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from setvision.cli import output
from setvision.errors import SetvisionError, os_cause
from setvision.files import same_file, write_whole
from setvision.wording import listed

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = {
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".webp": "WEBP",
    ".bmp": "BMP",
    ".tif": "TIFF",
    ".tiff": "TIFF",
}
_STANDARD_INPUT_FILE = Path("/dev/stdin")


class Overlays:
    """Checks the destination when made, so that a bad one is refused before any work."""

    def __init__(self, sources: Sequence[str], target: Path | None, show: bool, into_folder: bool) -> None:
        self._target, self._show = target, show
        self._in_folder = target is not None and (into_folder or len(sources) > 1 or target.is_dir())
        if target is None:
            return
        named_as_picture = target.suffix.lower() in _FORMATS and not target.is_dir()
        if len(sources) == 1 and named_as_picture:
            self._in_folder = False
            if same_file(target, _STANDARD_INPUT_FILE if sources[0] == "-" else Path(sources[0])):
                raise SetvisionError(f"Cannot write {target}: that is the photo itself. Choose another name.")
            if not target.parent.is_dir():
                raise SetvisionError(f"Cannot write {target}: there is no such folder. Choose another place.")
        elif not self._in_folder:
            raise SetvisionError(f"Cannot write {target}: its name must end in {listed(_FORMATS, 'or')}.")
        elif named_as_picture:
            raise SetvisionError(f"Cannot write {len(sources)} overlays to {target}. Give -o a folder.")
        else:
            try:
                target.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise SetvisionError(f"Cannot write {target}: {os_cause(error)}. Choose another place.") from error

    @property
    def wanted(self) -> bool:
        return self._target is not None or self._show

    def deliver(self, picture: Image, source: str) -> bool:
        """Write and show the overlay as asked. False after a failure, which it has reported."""
        try:
            if self._target is not None:
                path = _free_name(self._target, source) if self._in_folder else self._target
                write_whole(path, _encoded(picture, path))
                output.tell(f"Wrote {path}")
            if self._show:
                from setvision.window.display import show_picture

                show_picture(np.asarray(picture)[..., ::-1].copy())
        except SetvisionError as error:
            output.tell(str(error))
            return False
        return True


def _free_name(folder: Path, source: str) -> Path:
    stem = "photo" if source == "-" else Path(source).stem
    names = chain([f"{stem}-sets.jpg"], (f"{stem}-sets-{number}.jpg" for number in count(2)))
    return next(folder / name for name in names if not (folder / name).exists())


def _encoded(picture: Image, path: Path) -> bytes:
    encoded = io.BytesIO()
    try:
        picture.save(
            encoded,
            _FORMATS[path.suffix.lower()],
            **({"quality": 90} if path.suffix.lower() in (".jpg", ".jpeg") else {}),
        )
    except (OSError, ValueError) as error:
        raise SetvisionError(f"Cannot write {path}: the picture is too large for that format. Use .png.") from error
    return encoded.getvalue()
