"""What the tracker is told of one moment. Outlines are in the table's coordinates, which no camera move changes."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import lru_cache
from operator import mul
from typing import Protocol

from setvision.geometry import IDENTITY, Homography, Point, Quad, centre, half_axes, projected
from setvision.table.seen import SeenCard

STILL_STEPS_A_SECOND = 20
_SAMPLES = [(across, along) for across in (-0.6, 0, 0.6) for along in (-0.72, -0.36, 0, 0.36, 0.72)]


@dataclass(frozen=True)
class Place:
    """What shows inside a card's outline, as shares of it. What is `beyond` the picture counts as `covered`."""

    covered: float = 0
    card: float = 0
    held: float = 0
    """Of the card that shows, how much has fingers on it."""
    still_for: float = math.inf
    """Seconds since the picture last changed here."""
    beyond: float = 0

    @property
    def bare(self) -> float:
        return max(0, 1 - self.covered - self.card)


class Places(Protocol):
    def at(self, quad: Quad) -> Place: ...


@dataclass(frozen=True)
class Chart:
    """Maps of the picture, row by row. Chances run to 255, and stillness is in STILL_STEPS_A_SECOND."""

    size_wh: tuple[int, int]
    from_table: Homography
    person: bytes
    card: bytes
    held: bytes
    still: bytes
    shown: bytes
    """Zero where a shifted camera no longer sees."""
    _asked: dict[Quad, Place] = field(default_factory=dict, compare=False)

    def at(self, quad: Quad) -> Place:
        if (place := self._asked.get(quad)) is None:
            place = self._asked[quad] = self._measure(quad)
        return place

    def _measure(self, quad: Quad) -> Place:
        cells = [cell for cell in _cells(quad, self.from_table, self.size_wh) if self.shown[cell]]
        person, card, held, still = (
            [*map(each.__getitem__, cells)] for each in (self.person, self.card, self.held, self.still)
        )
        whole = 255 * len(_SAMPLES)
        return Place(
            1 - (255 * len(cells) - sum(person)) / whole,
            sum(card) / whole,
            sum(map(mul, card, held)) / 255 / max(sum(card), 1),
            min(still, default=255) / STILL_STEPS_A_SECOND,
            1 - len(cells) / len(_SAMPLES),
        )


def points_on(quad: Quad) -> list[Point]:
    """Points spread over a card, clear of its edges."""
    (x, y), (across, along) = centre(quad), half_axes(quad)
    return [(x + u * across[0] + v * along[0], y + u * across[1] + v * along[1]) for u, v in _SAMPLES]


@lru_cache(maxsize=256)
def _cells(quad: Quad, from_table: Homography, size_wh: tuple[int, int]) -> list[int]:
    width, height = size_wh
    points = points_on(projected(quad, from_table))
    return [int(y) * width + int(x) for x, y in points if 0 <= x < width and 0 <= y < height]


@dataclass(frozen=True)
class Fingertips:
    """Where a hand would grip, and about where its shoulder is, in fractions of the picture."""

    point: Point
    origin: Point
    to_wrist: Point = (0, 0)
    """A unit vector on the table."""


@dataclass(frozen=True)
class Look:
    """`places` is None while nothing can be made out, as when the camera is being moved."""

    time: float
    places: Places | None
    sightings: tuple[SeenCard, ...] = ()
    backs: tuple[Quad, ...] = ()
    fingertips: tuple[Fingertips, ...] = ()
    blind: bool = False
    new_scene: bool = False
    """This is another table, or the same one from elsewhere."""
    to_frame: Homography = IDENTITY
    size_wh: tuple[int, int] = (1, 1)
