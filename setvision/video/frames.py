"""What every source of video gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from setvision.pictures.arrays import Pixels

USUAL_RATE = 30.0


@dataclass(frozen=True)
class Frame:
    """`time` is in seconds into the source."""

    time: float
    pixels_bgr: Pixels


class Source(Protocol):
    name: str
    """Safe to print and to store."""
    rate: float
    duration: float | None
    """Known for most files."""
    is_live: bool
    ended: bool

    @property
    def trouble(self) -> str | None:
        """What is wrong with a live source just now, and what to do."""

    def read(self) -> Frame | None:
        """The next frame. None at the end, or after a short wait for a live source that has none."""

    def close(self) -> None: ...
