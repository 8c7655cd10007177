"""What the tracker tells the referee."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from setvision.geometry import Point, Quad
from setvision.table.seen import SeenCard

FACE_DOWN_ID = 0
"""A back's departure is kept under this id, which no card has."""


@dataclass(frozen=True)
class Reach:
    """What one hand did at one card. Its arm comes into the picture at `origin`, in fractions of that."""

    hand: int
    origin: Point
    grip: float
    """From 0 to 1: how well placed it was to take the card, at its best, which was at `time`."""
    time: float
    touched: float | None = None
    """When its fingers first came to rest on the card."""
    earliest: float | None = None
    """The soonest that they can have, unseen."""


@dataclass(frozen=True)
class Departure:
    """When a card left, where the arm that was best placed to take it came from, and every hand that was about."""

    time: float
    origin: Point | None
    reaches: tuple[Reach, ...] = ()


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
    hands: frozenset[int] = frozenset()
    """The hands that are over the play area, by the numbers that a `Reach` gives them."""
    still_for: float = 0
    """Seconds since anything in the picture moved."""

    @property
    def is_current(self) -> bool:
        """Whether there are cards, and answers about them may be shown."""
        return bool(self.cards) and not (self.blind or self.changing)
