"""Cards that leave the table become takes, each with the player whose hand it was."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from setvision.game.cards import Card
from setvision.game.variants import Variant
from setvision.geometry import Point
from setvision.referee.first_touch import Reaching, reaching_of
from setvision.referee.grabs import Left, next_grab, recent
from setvision.referee.taker import taker_of
from setvision.table.seen import SeenCard
from setvision.tracking.state import Departure, TableState


@dataclass(frozen=True)
class Taken:
    """Cards that left together. Times are the table's."""

    cards: tuple[SeenCard, ...]
    clear: bool
    """False where these are only a best grouping."""
    witnessed: bool
    """False where they may only have been turned over, or went while the table could not be followed."""
    started: float
    """When the first card left, and `ended` when the last did."""
    ended: float
    player: str | None
    """None where it is not clear whose hand took them."""
    reaching: Reaching


class Takes:
    """The cards that are off the table with no ruling yet."""

    def __init__(self) -> None:
        self._left: list[Left] = []
        self._busy_until: dict[str | None, float] = {}

    @property
    def missing(self) -> tuple[SeenCard, ...]:
        return tuple(each.seen for each in self._left)

    def under_way(self, now: float) -> int:
        """How many of the missing cards left lately enough to be part of a take that is going on."""
        return len(recent(self._left, now))

    def note_gone(self, seen: SeenCard, state: TableState) -> None:
        departure = state.departures.get(seen.id, Departure(state.time, state.time, witnessed=False))
        self._left.append(Left(seen, departure, state.time))
        self._left.sort(key=lambda each: (each.departure.time, each.seen.id))

    def forget(self, card: Card) -> bool:
        """The card is back, or is accounted for. False if it was not missing."""
        lifted = next((each for each in self._left if each.seen.card == card), None)
        if lifted:
            self._left.remove(lifted)
        return lifted is not None

    def next_take(self, state: TableState, seats: Mapping[str, Point], variant: Variant) -> Taken | None:
        """The next cards to rule on, if it is time. They are then no longer missing."""
        self._left = [replace(e, departure=state.departures.get(e.seen.id, e.departure)) for e in self._left]
        if not (grab := next_grab(self._left, state, seats, variant)):
            return None
        run = [] if grab.clear else recent(self._left, max(each.noticed for each in self._left))
        self._left = [
            replace(each, muddled=True) if each in run else each for each in self._left if each not in grab.cards
        ]
        departures = [each.departure for each in grab.cards]
        taker = taker_of(departures, seats, state.hands) if grab.clear else None
        reaching = reaching_of(departures, seats, self._busy_until)
        if taker:
            self._busy_until[taker] = departures[-1].time
        cards = tuple(each.seen for each in grab.cards)
        is_good = variant.is_take([seen.card for seen in cards])
        are_proven = all(each.witnessed and not each.turned for each in departures)
        witnessed = not all(each.turned for each in departures) if is_good else are_proven
        return Taken(cards, grab.clear, witnessed, departures[0].time, departures[-1].time, taker, reaching)
