"""What the tracker is told of one moment. Outlines are in the table's coordinates, which no camera move changes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Protocol

from setvision.geometry import IDENTITY, Homography, Point, Quad, projected
from setvision.table.seen import SeenCard

PLAIN_SECONDS, DOUBTFUL_SECONDS = 0.2, 0.6
"""How long evidence of each kind must last to put a card on the table or take it off."""
BARE = 0.8
"""A place with this share of it bare has no card in it."""
_TOUCHED = 0.15  # The share of a card under a hand.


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
    alike: float = 0
    """How well the ink that shows matches that of a card which was read here, and is no longer."""

    @property
    def bare(self) -> float:
        return max(0, 1 - self.covered - self.card)

    @property
    def is_under_a_hand(self) -> bool:
        return self.covered - self.beyond > _TOUCHED

    @property
    def is_touched(self) -> bool:
        return self.is_under_a_hand or self.held > 0.5


class Places(Protocol):
    def at(self, quad: Quad) -> Place: ...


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
    unread: tuple[Quad, ...] = ()
    """Where the last whole reading of the picture suspected a card, as it does in a photo."""
    still_for: float = 0
    """Seconds since anything in the picture moved."""
    repeated: bool = False
    """The picture is the last one again, as when frames were lost."""

    def in_fractions(self, point: Point) -> Point:
        [(x, y)] = projected((point,), self.to_frame)
        return x / self.size_wh[0], y / self.size_wh[1]
