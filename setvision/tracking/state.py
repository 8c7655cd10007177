"""What the tracker asks of a picture, and what it tells the referee."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from setvision.geometry import Point, Quad
from setvision.table.seen import SeenCard

SAME_ARM = 0.3
"""Two points where an arm enters the picture are of one arm within this share of its size."""


class Places(Protocol):
    """Questions about one look at the table."""

    def still_for(self, quad: Quad) -> float:
        """Seconds since anything moved here."""

    def is_held(self, quad: Quad) -> bool:
        """Whether a hand is on the card seen here."""

    def is_bare(self, card_id: int, quad: Quad) -> bool:
        """Whether the table shows where this card lay."""

    def reached_from(self, quad: Quad) -> Point | None:
        """Where the one arm over this place enters the picture, in fractions of its size."""


@dataclass(frozen=True)
class Departure:
    """When a card was found gone, and where the arm that took it came from, if that is clear."""

    time: float
    origin: Point | None


@dataclass(frozen=True)
class TableState:
    """The table as the tracker believes it. `cards` include the `hidden` ones, which are ids."""

    time: float
    cards: tuple[SeenCard, ...] = ()
    hidden: frozenset[int] = frozenset()
    settled: bool = False
    blind: bool = False
    """The camera is covered, or shows no table."""
    departures: Mapping[int, Departure] = field(default_factory=dict)
    """By id, for cards that are gone."""
    changing: bool = False
    """A card is on its way in or out, so `cards` may be about to change."""
    face_down: tuple[Quad, ...] = ()
    """Card backs that lie among the cards. They are never in `cards`."""
    area: tuple[Point, ...] = ()
    """The play area's outline."""
    size_wh: tuple[int, int] = (1, 1)
    """Of the frame whose pixels every outline is in."""

    @property
    def is_current(self) -> bool:
        """Whether there are cards, and answers about them may be shown."""
        return bool(self.cards) and not (self.blind or self.changing)
