"""Follow each hand from where it comes in to where it leaves, and say which of them reached a card."""

from __future__ import annotations

import cmath
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise

from setvision.geometry import CARD_ASPECT, Point, Quad, angle_between, card_length, centre, on_card, projected
from setvision.tracking.look import Fingertips, Look
from setvision.tracking.state import Departure, Reach

_LOST_SECONDS = 0.5
_REMEMBERED_SECONDS = 8
_FASTEST = 14  # Card lengths a second.
_ONE_SEAT = math.radians(50)
_GRIP_REACH = 0.4  # Card lengths from a card's middle to the fingertips that lift it.
_GRIPS = {0: 1, 0.6: 0.7}  # Card lengths behind the fingertips, and how likely a grip there is.
_LINGERING = 5  # Card lengths a second. A faster hand is passing over.


@dataclass(eq=False)
class _Hand:
    id: int
    path: deque[tuple[float, Fingertips]] = field(default_factory=deque)
    shoulder: complex = 0
    """The sum of the directions, from the picture's middle, in which its arm has led."""
    entry: complex = 0
    """The direction in which it came into the picture, if that was seen."""

    @property
    def origin(self) -> Point:
        way = self.shoulder + self.entry * abs(self.shoulder) / 2
        reach = 2 * max(abs(way.real), abs(way.imag), 1e-9)
        return 0.5 + way.real / reach, 0.5 + way.imag / reach

    def add(self, look: Look, tips: Fingertips) -> None:
        width, height = look.size_wh
        [(x, y)] = projected((tips.point,), look.to_frame)
        if not self.shoulder and max(abs(x / width - 0.5), abs(y / height - 0.5)) > 1 / 3:
            self.entry = _direction((x / width, y / height), look.size_wh)
        self.shoulder += _direction(tips.origin, look.size_wh)
        self.path.append((look.time, tips))


def _direction(fractions: Point, size_wh: tuple[int, int]) -> complex:
    """Players sit round a shape that is squarer than the picture, so a corner belongs more to its short side."""
    (x, y), (width, height) = fractions, size_wh
    return cmath.rect(1, math.atan2((y - 0.5) * math.sqrt(height), (x - 0.5) * math.sqrt(width)))


class Hands:
    def __init__(self) -> None:
        self._hands: list[_Hand] = []
        self._ids = count(1)
        self._time = 0.0

    @property
    def in_view(self) -> dict[int, Point]:
        """Each hand's fingertips, by its id."""
        return {
            hand.id: hand.path[-1][1].point for hand in self._hands if self._time - hand.path[-1][0] < _LOST_SECONDS
        }

    def follow(self, look: Look, length: float) -> None:
        """An arm keeps its side of the table, so hands that cross are not mixed up. `length` is a card's."""
        time = look.time
        for hand in self._hands:
            while hand.path and time - hand.path[0][0] > _REMEMBERED_SECONDS:
                hand.path.popleft()
        self._hands = [hand for hand in self._hands if hand.path]
        present = self.in_view
        self._time, fingertips = time, _distinct(look.fingertips, length)
        free = list(fingertips)
        pairs = [(hand, tips) for hand in self._hands if hand.id in present for tips in fingertips]
        for strain, hand, tips in sorted(
            ((_strain(time, hand, tips, length), hand, tips) for hand, tips in pairs), key=lambda each: each[0]
        ):
            if strain < 1 and tips in free and hand.path[-1][0] < time:
                hand.add(look, tips)
                free.remove(tips)
        for tips in free:
            self._hands.append(_Hand(next(self._ids)))
            self._hands[-1].add(look, tips)

    def departure(self, quad: Quad, seen_at: float) -> Departure:
        """When and by whom a card was taken from this place, where it still lay at `seen_at`."""
        since = seen_at - _LOST_SECONDS / 2
        reaches = tuple(_reach(hand, quad, since, self._time) for hand in self._hands if hand.path[-1][0] >= since)
        taker = max((reach for reach in reaches if reach.grip > 0.5), key=lambda reach: reach.grip, default=None)
        return Departure(taker.time, taker.origin, reaches) if taker else Departure(self._time, None, reaches)


def _distinct(fingertips: Sequence[Fingertips], length: float) -> list[Fingertips]:
    """Spread fingers can show as several tips, of which the clearest stands for the hand."""
    kept: list[Fingertips] = []
    for tips in fingertips:
        near = (other for other in kept if math.dist(other.point, tips.point) < length)
        if all(angle_between(other.origin, tips.origin) > _ONE_SEAT / 2 for other in near):
            kept.append(tips)
    return kept


def _strain(time: float, hand: _Hand, tips: Fingertips, length: float) -> float:
    """Under 1 where these fingertips could be this hand's."""
    seen_at, last = hand.path[-1]
    way = math.dist(last.point, tips.point) / length / (1 + _FASTEST * (time - seen_at))
    return math.hypot(way, angle_between(hand.origin, tips.origin) / _ONE_SEAT)


def _reach(hand: _Hand, quad: Quad, since: float, now: float) -> Reach:
    times, length = [time for time, _ in hand.path], card_length(quad)
    steps = [math.dist(a.point, b.point) / length / (end - start) for (start, a), (end, b) in pairwise(hand.path)]
    speeds = map(min, [math.inf, *steps], [*steps, math.inf])
    closeness = [_closeness(tips, quad, length) for _, tips in hand.path]
    grips = [near / (1 + min(speed / _LINGERING, 2) ** 2) for near, speed in zip(closeness, speeds, strict=True)]
    grip, lifted = max((grip, time) for grip, time in zip(grips, times, strict=True) if time >= since)
    touched = next((time for time, each in zip(times, grips, strict=True) if each > 0.5), None)
    # A hand that was lost close by may have gone on under another.
    lost_nearby = math.dist(hand.path[-1][1].point, centre(quad)) < _FASTEST * _LOST_SECONDS / 2 * length
    earliest = _unaccounted_from([*times, now] if lost_nearby else times, closeness)
    return Reach(hand.id, hand.origin, grip, lifted, touched, earliest)


def _unaccounted_from(times: Sequence[float], closeness: Sequence[float]) -> float | None:
    """The first moment when this hand was near the card, or out of sight for long enough to have touched it."""
    near = [time for time, each in zip(times, closeness, strict=False) if each > 0.3]
    lapses = [start for start, end in pairwise(times) if end - start > _LOST_SECONDS / 2]
    return min(near[:1] + lapses[:1], default=None)


def _closeness(tips: Fingertips, quad: Quad, length: float) -> float:
    """From 0 to 1. Cards are lifted with the fingertips, and less often slapped with the palm."""
    (x, y), (dx, dy) = tips.point, tips.to_wrist
    offsets = (on_card(quad, (x + dx * back * length, y + dy * back * length)) for back in _GRIPS)
    apart = (math.hypot(across / CARD_ASPECT, along) / 2 for across, along in offsets)
    return max(weight / (1 + (each / _GRIP_REACH) ** 4) for weight, each in zip(_GRIPS.values(), apart, strict=True))
