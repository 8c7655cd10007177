"""Coarse maps of one picture, which tell the tracker what shows in any place."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from operator import mul

from setvision.geometry import POINTS_ON_A_CARD, Homography, Quad, points_on, projected
from setvision.tracking.look import Place

STILL_STEPS_A_SECOND = 20


@dataclass(frozen=True)
class Chart:
    """Maps of the picture, row by row. Chances run to 255, and stillness is in STILL_STEPS_A_SECOND."""

    size_wh: tuple[int, int]
    from_table: Homography
    person: bytes
    card: bytes
    held: bytes
    still: bytes
    alike: bytes
    shown: bytes
    """Zero where a shifted camera no longer sees."""
    _asked: dict[Quad, Place] = field(default_factory=dict, compare=False, init=False)

    def at(self, quad: Quad) -> Place:
        if (place := self._asked.get(quad)) is None:
            place = self._asked[quad] = self._measure(quad)
        return place

    def _measure(self, quad: Quad) -> Place:
        cells = [cell for cell in _cells(quad, self.from_table, self.size_wh) if self.shown[cell]]
        person, card, held, still, alike = (
            [*map(each.__getitem__, cells)] for each in (self.person, self.card, self.held, self.still, self.alike)
        )
        whole = 255 * len(POINTS_ON_A_CARD)
        return Place(
            1 - (255 * len(cells) - sum(person)) / whole,
            sum(card) / whole,
            sum(map(mul, card, held)) / 255 / max(sum(card), 1),
            min(still, default=255) / STILL_STEPS_A_SECOND,
            1 - len(cells) / len(POINTS_ON_A_CARD),
            sum(alike) / whole,
        )


@lru_cache(maxsize=256)
def _cells(quad: Quad, from_table: Homography, size_wh: tuple[int, int]) -> list[int]:
    width, height = size_wh
    points = points_on(projected(quad, from_table))
    return [int(y) * width + int(x) for x, y in points if 0 <= x < width and 0 <= y < height]
