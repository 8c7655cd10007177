"""What the tracker tells the referee."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

from setvision.geometry import Point
from setvision.table.table import Table

FACE_DOWN_ID = 0
"""A back's departure is kept under this id, which no card has."""
LEAST_GRIP, FIRM_GRIP = 0.1, 0.5
"""A hand with less than the first was not at the card, and one with the second was on it."""


@dataclass(frozen=True)
class Visit:
    """One hand at one card, from the first look that showed it there to the last."""

    hand: int
    origin: Point
    """Where its arm comes into the picture, in fractions of that."""
    start: float
    end: float
    grip: float = 1
    """From 0 to 1: how near and how slow its fingers were."""
    unseen_for: float = 0
    """Seconds before `start` in which no look would have shown it there."""


@dataclass(frozen=True)
class Departure:
    """A card was last seen at `seen_at`, and left at about `time`. The rest is what was seen round it lately."""

    time: float
    seen_at: float
    visits: tuple[Visit, ...] = ()
    hidden_at: tuple[float, ...] = ()
    lapses: tuple[float, ...] = ()
    """When frames came again after too long a wait."""
    witnessed: bool = True
    """Its place was seen bare, and not just when the table could not be followed."""
    turned: bool = False
    """A back lies in its place."""
    read_again_at: Point | None = None
    """Where it was last read since, in a hand or on a pile, in fractions of the picture."""


class Step(NamedTuple):
    """Where fingertips were, in fractions of the picture, and how plainly they held cards, if that could be told."""

    time: float
    at: Point
    load: float | None


class Hand(NamedTuple):
    origin: Point
    in_view: bool
    over_area: bool
    path: tuple[Step, ...] = ()


@dataclass(frozen=True)
class TableState(Table):
    """The table as the tracker believes it. `cards` include the `hidden` ones, which are ids."""

    time: float
    _: KW_ONLY
    hidden: frozenset[int] = frozenset()
    uncovered: frozenset[int] = frozenset()
    """Cards that came into view because the camera moved."""
    settled: bool = False
    blind: bool = False
    """The camera is covered, or shows no table."""
    lost: bool = False
    """Too much has been out of sight for too long to follow the table."""
    departures: Mapping[int, Departure] = field(default_factory=dict)
    """By id, for cards that are gone."""
    changing: bool = False
    """A card is on its way in or out, so `cards` may be about to change."""
    area: tuple[Point, ...] = ()
    """The play area's outline."""
    hands: Mapping[int, Hand] = field(default_factory=dict)
    """The hands seen lately, the latest last, by the numbers that a `Visit` gives them."""
    still_for: float = 0
    """Seconds since anything in the picture moved."""

    @property
    def is_current(self) -> bool:
        """Whether there are cards, and answers about them may be shown."""
        return bool(self.cards) and not (self.blind or self.changing)
