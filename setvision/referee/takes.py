"""Cards that leave the table become takes, each with the player whose hand it was."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from setvision.game.cards import Card
from setvision.game.variants import Variant
from setvision.geometry import Point
from setvision.referee.crediting import LEAST_GRIP, reaches_of, seat_at, taker_of
from setvision.referee.grabs import Left, next_grab, recent
from setvision.table.seen import SeenCard
from setvision.tracking.state import Departure, Reach, TableState

_TOUCH_SLACK_SECONDS = 0.3

Touches = tuple[tuple[str | None, float], ...]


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
    touches: Touches = ()
    """Each hand that reached one of the cards, with its player and when it first did, earliest first."""
    touch_slack: float = 0.0
    """The seconds by which the gap between two touches may be off."""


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
        departure = state.departures.get(seen.id, Departure(state.time, None))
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
        if not (grab := next_grab(self._left, state, seats, variant)):
            return None
        run = [] if grab.clear else recent(self._left, max(each.noticed for each in self._left))
        self._left = [
            replace(each, muddled=True) if each in run else each for each in self._left if each not in grab.cards
        ]
        departures = [each.departure for each in grab.cards]
        taker = taker_of(departures, seats) if grab.clear else None
        departures = [self._without_earlier_takes(each, seats) for each in departures]
        touches = _touches(departures, seats)
        if taker:
            self._busy_until[taker] = departures[-1].time
        return Taken(
            tuple(each.seen for each in grab.cards),
            grab.clear,
            departures[0].time,
            departures[-1].time,
            taker,
            touches,
            _touch_slack(touches, taker, departures, seats),
        )

    def _without_earlier_takes(self, departure: Departure, seats: Mapping[str, Point]) -> Departure:
        """A hand that rested on a card while it was taking others laid no claim to it."""

        def own_part(reach: Reach) -> Reach:
            busy_until = self._busy_until.get(seat_at(reach.origin, seats), -math.inf)
            was_busy = reach.touched is not None and reach.touched <= busy_until < reach.time
            return replace(reach, touched=None, earliest=None) if was_busy else reach

        return replace(departure, reaches=tuple(map(own_part, departure.reaches)))


def _touch_slack(
    touches: Touches, taker: str | None, departures: Sequence[Departure], seats: Mapping[str, Point]
) -> float:
    """As wide as it must be for no other player's hand to have been first, unseen."""
    if not touches:
        return 0
    first, start = touches[0]
    taken_at = next((time for player, time in touches if player == taker), start)
    if taker not in (None, first) and taken_at > departures[0].time:  # The taker's lift of the first card did not show.
        return _TOUCH_SLACK_SECONDS + taken_at - start
    rival = next((time for player, time in touches if player != first), None)
    reaches = (reach for each in departures for reach in each.reaches if seat_at(reach.origin, seats) != first)
    soonest = min((reach.earliest for reach in reaches if reach.earliest is not None), default=rival)
    return _TOUCH_SLACK_SECONDS + (max(0, rival - soonest) if rival is not None and soonest is not None else 0)


def _came_close(reach: Reach, first_touch: float) -> bool:
    """Hands that meet over a card hide each other, so one that got there in that moment counts with no grip seen."""
    is_level = reach.earliest is not None and abs(reach.earliest - first_touch) <= _TOUCH_SLACK_SECONDS / 2
    return reach.grip > 2 * LEAST_GRIP or is_level


def _touches(departures: Sequence[Departure], seats: Mapping[str, Point]) -> Touches:
    reaches = [reach for each in departures for reach in reaches_of(each)]
    touches = [(reach.touched, reach.hand, reach.origin) for reach in reaches if reach.touched is not None]
    # The hand that took a card touched it, even if it never came to rest there.
    takers = [max(each.reaches, key=lambda reach: reach.grip) for each in departures if each.reaches]
    touches += [(reach.time, reach.hand, reach.origin) for reach in takers if reach.grip > LEAST_GRIP]
    # Any other that came close may have. That is enough to contest the first touch, and not to be it.
    if touches:
        start, firm = min(touches)[0], {hand for _, hand, _ in touches}
        close = (reach for reach in reaches if reach.hand not in firm and _came_close(reach, start))
        touches += [(max(reach.time, start + 0.01), reach.hand, reach.origin) for reach in close]
    first = {hand: (time, origin) for time, hand, origin in sorted(touches, reverse=True)}
    return tuple((seat_at(origin, seats), time) for time, origin in sorted(first.values()))
