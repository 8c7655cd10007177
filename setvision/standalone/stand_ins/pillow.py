"""As much of `PIL.Image` as pictures/photo.py uses, over a picture that the browser has decoded.

The browser turns it upright and brings it into sRGB, so it has no EXIF and no profile.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, BinaryIO

import numpy as np
from browser import pictures

from setvision.standalone.stand_ins.kernels import Array, reverse

MAX_IMAGE_PIXELS = None

_BMP_HEADER = b"BM".ljust(32, b"\0")
_bitmaps: dict[bytes, Any] = {}
_numbers = count()


class DecompressionBombError(Exception):
    """Never raised: the page refuses a huge photo before it is decoded."""


DecompressionBombWarning = DecompressionBombError


@dataclass
class Image:
    bitmap: Any
    width: int
    height: int
    mode: str = "RGB"
    format: str = "BMP"
    has_transparency_data: bool = False
    info: dict[str, Any] = field(default_factory=dict)

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def draft(self, *_: object) -> None:
        """It is decoded already."""

    load = draft

    def getexif(self) -> dict[int, int]:
        return {}

    def reduce(self, factor: int) -> Image:
        return Image(self.bitmap, -(-self.width // factor), -(-self.height // factor))

    def tobytes(self, *_: str) -> Array:
        """In BGR order."""
        pixels = np.empty((self.height, self.width, 4), np.uint8)
        pictures.draw(self.bitmap, id(pixels))
        return reverse(pixels)


@contextmanager
def as_file(bitmap: Any) -> Iterator[bytes]:
    """A few bytes that `open` takes for this ImageBitmap, while the block lasts."""
    ticket = _BMP_HEADER + str(next(_numbers)).encode()
    _bitmaps[ticket] = bitmap
    try:
        yield ticket
    finally:
        del _bitmaps[ticket]


def open(file: BinaryIO, formats: object = None) -> Image:
    """Raises KeyError for a file that the browser could not decode."""
    bitmap = _bitmaps[file.read(2 * len(_BMP_HEADER))]
    return Image(bitmap, bitmap.width, bitmap.height)
