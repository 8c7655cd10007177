"""Where players sit round the picture, in fractions of it. Seats follow the table when the camera turns."""

from __future__ import annotations

import cmath
import math
from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise

from setvision.game.cards import Card
from setvision.geometry import Point, centre
from setvision.table.seen import SeenCard

_FIRST_SEAT_DEGREES = 90  # The bottom of the picture.
_LEAST_TURN_DEGREES = 12
_LEAST_LANDMARKS, _AGREEING_SHARE = 4, 0.7


def spaced_seats(players: Sequence[str]) -> dict[str, Point]:
    """Evenly round the picture: the first at the bottom, then clockwise."""
    return {name: _seat(_FIRST_SEAT_DEGREES + 360 * index / len(players)) for index, name in enumerate(players)}


def seated(players: Sequence[str], seats: Mapping[str, Point]) -> dict[str, Point]:
    """Whoever has a seat keeps it, and each newcomer gets the middle of the widest gap."""
    kept = {name: seats[name] for name in players if name in seats}
    if not kept:
        return spaced_seats(players)
    for name in (name for name in players if name not in kept):
        angles = sorted(map(_degrees, kept.values()))
        start, end = max(pairwise([*angles, angles[0] + 360]), key=lambda gap: gap[1] - gap[0])
        kept[name] = _seat((start + end) / 2)
    return {name: kept[name] for name in players}


def on_border(point: Point) -> Point:
    """Where the line from the picture's centre through `point` meets its edge."""
    x, y = point[0] - 0.5, point[1] - 0.5
    reach = 2 * max(abs(x), abs(y))
    return (round(0.5 + x / reach, 3), round(0.5 + y / reach, 3)) if reach else (0.5, 1.0)


def turned_seat(seat: Point, degrees: float) -> Point:
    return _seat(_degrees(seat) + degrees) if degrees else seat


class Compass:
    """Tells how far the picture has turned, from the cards that stay on the table."""

    def __init__(self, cards: Sequence[SeenCard] = (), allowed_for: float = 0) -> None:
        """The seats have turned by `allowed_for` degrees since these cards were seen."""
        self._landmarks, self._allowed_for, self._turn = _landmarks(cards), allowed_for, 0.0

    def turn_in(self, cards: Sequence[SeenCard]) -> float:
        """Degrees clockwise by which the seats should now move. Small turns add up until they matter."""
        before, now = self._landmarks, _landmarks(cards)
        if len(now) < _LEAST_LANDMARKS or (now == before and not self._allowed_for):
            return 0
        if (seen := _turn_between(before, now)) is not None:
            self._turn = math.remainder(self._turn + seen - self._allowed_for, 360)
        self._landmarks, self._allowed_for = now, 0
        if abs(self._turn) < _LEAST_TURN_DEGREES:
            return 0
        turn, self._turn = self._turn, 0
        return round(turn, 1)


def _landmarks(cards: Sequence[SeenCard]) -> dict[Card, complex]:
    return {seen.card: complex(*centre(seen.corners)) for seen in cards if seen.corners}


def _turn_between(before: Mapping[Card, complex], now: Mapping[Card, complex]) -> float | None:
    """The turn that most lines from card to card agree on. Tidied cards agree on none."""
    shared = [card for card in now if card in before]
    if len(shared) < _LEAST_LANDMARKS:
        return None
    turns = [
        math.degrees(cmath.phase((now[a] - now[b]) * (before[a] - before[b]).conjugate()))
        for a, b in combinations(shared, 2)
    ]
    middle = math.degrees(cmath.phase(sum(cmath.rect(1, math.radians(turn)) for turn in turns)))
    offsets = sorted(math.remainder(turn - middle, 360) for turn in turns)
    median = offsets[len(offsets) // 2]
    # A camera that goes round the table sees it in a new perspective, so the lines agree only roughly.
    agreeing = sum(abs(offset - median) < max(_LEAST_TURN_DEGREES, abs(middle) / 3) for offset in offsets)
    return middle + median if agreeing >= _AGREEING_SHARE * len(turns) else None


def _degrees(seat: Point) -> float:
    return math.degrees(math.atan2(seat[1] - 0.5, seat[0] - 0.5))


def _seat(degrees: float) -> Point:
    return on_border((0.5 + math.cos(math.radians(degrees)), 0.5 + math.sin(math.radians(degrees))))
