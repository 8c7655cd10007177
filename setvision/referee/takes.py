"""Cards that leave the table become takes, each with the player whose hand it was."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from setvision.game.cards import Card
from setvision.game.variants import Variant
from setvision.geometry import Point
from setvision.referee.crediting import seat_at
from setvision.referee.grabs import Left, next_grab, recent
from setvision.table.seen import SeenCard
from setvision.tracking.state import Departure, TableState


@dataclass(frozen=True)
class Taken:
    """Cards that left together. Times are the table's."""

    cards: tuple[SeenCard, ...]
    clear: bool
    """False where these are only a best grouping."""
    started: float
    """When the first card left, and `ended` when the last did."""
    ended: float
    player: str | None
    """None where it is not clear whose hand took them."""
    touches: tuple[tuple[str | None, float], ...] = ()
    """Each hand that reached one of the cards, with its player and when it first did, earliest first."""
    touch_slack: float = 0.0
    """The seconds by which the gap between two touches may be off."""


class Takes:
    """The cards that are off the table with no ruling yet."""

    def __init__(self) -> None:
        self._left: list[Left] = []

    @property
    def missing(self) -> tuple[SeenCard, ...]:
        return tuple(each.seen for each in self._left)

    def under_way(self, now: float) -> int:
        """How many of the missing cards left lately enough to be part of a take that is going on."""
        return len(recent(self._left, now))

    def note_gone(self, seen: SeenCard, state: TableState) -> None:
        departure = state.departures.get(seen.id, Departure(state.time, None))
        self._left.append(Left(seen, departure.time, departure.origin))
        self._left.sort(key=lambda each: (each.time, each.seen.id))

    def forget(self, card: Card) -> bool:
        """The card is back, or is accounted for. False if it was not missing."""
        lifted = next((each for each in self._left if each.seen.card == card), None)
        if lifted:
            self._left.remove(lifted)
        return lifted is not None

    def next_take(self, state: TableState, seats: Mapping[str, Point], variant: Variant) -> Taken | None:
        """The next cards to rule on, if it is time. They are then no longer missing."""
        if not (grab := next_grab(self._left, state.time, len(state.hidden))):
            return None
        run = [] if grab.clear else recent(self._left, grab.cards[-1].time)
        self._left = [
            replace(each, muddled=True) if each in run else each for each in self._left if each not in grab.cards
        ]
        names = [seat for each in grab.cards if (seat := seat_at(each.origin, seats))]
        agreed = grab.clear and len(names) > len(set(names)) == 1  # One card alone may have had another arm over it.
        cards = tuple(each.seen for each in grab.cards)
        return Taken(cards, grab.clear, grab.cards[0].time, grab.cards[-1].time, names[0] if agreed else None)
