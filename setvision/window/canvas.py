"""The window's picture: boxes laid out at its first size, and drawn at whatever size it has now."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from setvision.geometry import Point
from setvision.overlay.bars import bar, filled
from setvision.overlay.text import BLACK, WHITE, Bgr, paste
from setvision.pictures.arrays import Pixels


@dataclass(frozen=True)
class Area:
    left: float
    top: float
    width: float
    height: float

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] - self.left < self.width and 0 <= point[1] - self.top < self.height

    def fractions(self, point: Point) -> Point:
        """How far across and down the point is, kept within the area."""
        across, down = (point[0] - self.left) / self.width, (point[1] - self.top) / self.height
        return min(1, max(0, across)), min(1, max(0, down))

    def fitting(self, size_wh: tuple[int, int]) -> Area:
        """The largest part of this, in its middle, that has a picture's shape."""
        factor = min(self.width / size_wh[0], self.height / size_wh[1])
        width, height = size_wh[0] * factor, size_wh[1] * factor
        return Area(self.left + (self.width - width) / 2, self.top + (self.height - height) / 2, width, height)


class Canvas:
    def __init__(self, size_wh: tuple[int, int], scale: float) -> None:
        self.scale = scale
        self.pixels: Pixels = np.array(filled(self.size_of(Area(0, 0, *size_wh)), BLACK))

    def size_of(self, area: Area) -> tuple[int, int]:
        left, top = self.px(area.left), self.px(area.top)
        return max(1, self.px(area.left + area.width) - left), max(1, self.px(area.top + area.height) - top)

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def put(self, picture_bgr: Pixels, area: Area) -> None:
        paste(self.pixels, picture_bgr, self.px(area.left), self.px(area.top))

    def write(self, text: str, area: Area, line: int, colour: Bgr = WHITE, background: Bgr = BLACK) -> None:
        """Fill the area with text whose lines are at most `line` tall."""
        self.put(bar(text, self.size_of(area), self.px(line), colour, background), area)
