"""What every source of video gives, and what counts as a frame."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from setvision.errors import SourceError
from setvision.pictures.arrays import Pixels

USUAL_RATE = 30.0
MIN_SIDE, MAX_SIDE = 16, 8192
MAX_MEGAPIXELS = 36
"""8K video is just within this."""

_TO_BGR = {1: cv2.COLOR_GRAY2BGR, 4: cv2.COLOR_BGRA2BGR}


@dataclass(frozen=True)
class Frame:
    """`time` is in seconds into the source. A frame `from_sensor` has noise, so it never repeats unless frozen."""

    time: float
    pixels_bgr: Pixels
    from_sensor: bool = False


class Source(Protocol):
    name: str
    """Safe to print and to store."""
    rate: float
    duration: float | None
    """Known for most files."""
    is_live: bool
    ended: bool

    @property
    def clock(self) -> Callable[[], float] | None:
        """Tells the time that a frame arriving now would have. A file has none: its time passes only with frames."""

    @property
    def trouble(self) -> str | None:
        """What is wrong with a live source just now, and what to do."""

    def read(self) -> Frame | None:
        """The next frame. None at the end, or after a short wait for a live source that has none."""

    def close(self) -> None: ...


def check_size(width: int, height: int, name: str) -> None:
    """Raises SourceError for a picture too small to hold a card, or too large to follow."""
    start = f"Cannot read {name}: its picture is {width} x {height}"
    if min(width, height) < MIN_SIDE:
        raise SourceError(f"{start}, too small to show cards. Film at 1280 x 720 or more.")
    if max(width, height) > MAX_SIDE or width * height > MAX_MEGAPIXELS * 10**6:
        raise SourceError(
            f"{start}, over the limit of {MAX_SIDE} pixels a side and {MAX_MEGAPIXELS} megapixels. Use a smaller size."
        )


def checked_frame(frame: object, name: str = "the frame") -> Pixels:
    """A BGR, BGRA or grey uint8 array of a usable size, as BGR. Anything else raises SourceError."""
    if not isinstance(frame, np.ndarray):
        raise SourceError(f"Cannot read {name}: it must be a uint8 BGR array, and is a {type(frame).__name__}.")
    channels = frame.shape[2] if frame.ndim == 3 else 1
    if frame.dtype != np.uint8 or frame.ndim not in (2, 3) or channels not in (1, 3, 4):
        found = f"{frame.dtype} of shape {frame.shape}"
        raise SourceError(f"Cannot read {name}: it must be uint8 BGR of shape (height, width, 3), and is {found}.")
    check_size(frame.shape[1], frame.shape[0], name)
    return cv2.cvtColor(frame, _TO_BGR[channels]) if channels in _TO_BGR else np.ascontiguousarray(frame)
