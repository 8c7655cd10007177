"""Follow each hand from where it comes in to where it leaves, and keep where it rested and when."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from setvision.geometry import Point, Quad, angle_between, card_length, centre, lengths_from, off_centre
from setvision.tracking.look import BARE, PLAIN_SECONDS, Fingertips, Look, Places
from setvision.tracking.state import FIRM_GRIP, LEAST_GRIP, Departure, Hand, Step, Visit
from setvision.tracking.track import Track

_LOST_SECONDS = 0.45  # A hand that does not show for longer has left, and frames further apart may miss a touch.
LIFT_SECONDS = 1.1  # Time enough for a hand to come, lift a card and go.
_REMEMBERED_SECONDS = 20
_FASTEST, _LINGERING = 14, 5  # Card lengths a second. A hand that does not linger is passing over.
_ONE_SEAT = math.radians(50)
_CROSSED = 0.95  # Where arms cross, one is traced along the other. Fingertips on its course are still its own.
_REACH = 0.4  # Card lengths from a card's middle to the fingertips that lift it.
_GRIPS = {0: 1, 0.6: 0.7}  # Card lengths behind the fingertips, and how likely a grip there is.


@dataclass(eq=False)
class _Stop:
    """Where the fingertips stayed. A hand on the move makes one at each look."""

    tips: Fingertips
    start: float
    end: float
    unseen_for: float
    speed: float
    """The slower of its coming and its going, and 0 once it has stayed for a second look."""
    held: dict[Point, float]
    """The middles of the cards within reach, and how plainly each had fingers on it. One finger is easy to miss."""


@dataclass(eq=False)
class _Hand:
    id: int
    stops: list[_Stop] = field(default_factory=list)
    shoulder: complex = 0
    """The sum of the directions, from the picture's middle, in which its arm has led."""
    path: tuple[Step, ...] = ()
    traced_at: float = 0  # When its arm last led that way.

    @property
    def origin(self) -> Point:
        reach = 2 * max(abs(self.shoulder.real), abs(self.shoulder.imag)) or 1
        return 0.5 + self.shoulder.real / reach, 0.5 + self.shoulder.imag / reach

    def add(self, look: Look, tips: Fingertips, length: float, unseen_for: float, held: dict[Point, float]) -> None:
        speed = math.inf
        if len(self.path) < 3 or angle_between(self.origin, tips.origin) < _ONE_SEAT:
            self.shoulder, self.traced_at = self.shoulder + _direction(tips.origin, look.size_wh), look.time
        if self.stops:
            last = self.stops[-1]
            way, unseen_for = math.dist(last.tips.point, tips.point) / length, look.time - last.end
            if way < _REACH * 2 / 3:
                if last.speed:
                    last.tips, last.held = tips, held
                last.end, last.speed = look.time, 0
                return
            speed = way / unseen_for
            last.speed = min(last.speed, speed)
        self.stops = [stop for stop in self.stops if look.time - stop.end < _REMEMBERED_SECONDS]
        self.stops.append(_Stop(tips, look.time, look.time, unseen_for, speed, held))


def _direction(fractions: Point, size_wh: tuple[int, int]) -> complex:
    """Players sit round a shape that is squarer than the picture, so a corner belongs more to its short side."""
    (x, y), (width, height) = fractions, size_wh
    return cmath.rect(1, math.atan2((y - 0.5) * (height / width) ** 0.8, x - 0.5))


class Hands:
    def __init__(self) -> None:
        self._hands: list[_Hand] = []
        self._ids = count(1)
        self._time = -math.inf
        self._lapses: list[tuple[float, float]] = []  # When frames stopped for too long, and when they came again.

    def report(self, is_in_area: Callable[[Point], bool]) -> dict[int, Hand]:
        shown = {hand: is_in_area(hand.stops[-1].tips.point) for hand in self._in_view()}
        return {each.id: Hand(each.origin, each in shown, shown.get(each, False), each.path) for each in self._hands}

    def follow(self, look: Look, places: Places, lying: Sequence[Quad]) -> None:
        """An arm keeps its side of the table, so hands that cross are not mixed up."""
        if look.repeated and look.fingertips and self._hands:
            return
        time, length = look.time, card_length(lying[0]) if lying else math.inf
        present = self._in_view()
        free = _distinct(look.fingertips, length)
        spread = [tips for tips in look.fingertips if tips not in free]
        waited, self._time = time - self._time, time
        if waited > _LOST_SECONDS:
            recent = (each for each in self._lapses if time - each[1] < _REMEMBERED_SECONDS)
            self._lapses = [*recent, (time - waited, time)]
        pairs = [(_strain(time, hand, tips, length), hand, tips) for hand in present for tips in free]
        found: dict[_Hand, Fingertips] = {}
        for strain, hand, tips in sorted(pairs, key=lambda each: each[0]):
            if strain < 1 and tips in free and hand not in found:
                found[hand] = free.pop(free.index(tips))
        found |= {_Hand(next(self._ids)): tips for tips in free}
        for hand, tips in found.items():
            near = (quad for quad in lying if math.dist(centre(quad), tips.point) < length)
            hand.add(look, tips, length, waited, {centre(quad): _fingers_on(quad, spread, places) for quad in near})
            path = (step for step in hand.path if time - step.time < _REMEMBERED_SECONDS)
            hand.path = (*path, Step(time, look.in_fractions(tips.point), _load(tips, lying, places)))
        kept = (hand for hand in self._hands if hand not in found and time - hand.stops[-1].end < _REMEMBERED_SECONDS)
        self._hands = [*kept, *found]

    def visits(self, quad: Quad, since: float) -> Iterator[Visit]:
        """The stops at this place that lasted until `since` or later."""
        length = card_length(quad)
        for hand in self._hands:
            for stop in (stop for stop in hand.stops if stop.end >= since):
                grip = _closeness(stop, quad, length) / (1 + min(stop.speed / _LINGERING, 2) ** 2)
                if grip > 0.01:
                    yield Visit(hand.id, hand.origin, stop.start, stop.end, grip, stop.unseen_for)

    def departure(self, track: Track, time: float) -> Departure:
        """What was seen of hands round a card that has now gone. A picture that stood still showed nothing new."""
        lapses = [(start, end) for start, end in self._lapses if end > track.seen_at]
        seen_at = min([track.seen_at, *(start for start, _ in lapses)])
        visits = [each for each in self.visits(track.home, track.laid_at) if each.start > track.laid_at]
        if any(end - start > LIFT_SECONDS for start, end in lapses):
            visits = []  # The hands that were seen may not be the taker's.
        lifts = [each for each in visits if seen_at - PLAIN_SECONDS <= each.end < time and each.grip > FIRM_GRIP]
        bareness, bare_at = track.barest
        if bareness == BARE and any(each.start < bare_at for each in lifts):
            visits, lifts = ([each for each in some if each.start < bare_at] for some in (visits, lifts))
        left_at = max(lifts, key=lambda visit: visit.grip).end if lifts else time
        resumed = tuple(end for _, end in self._lapses)
        return Departure(left_at, seen_at, tuple(visits), tuple(track.hidden_at), resumed, witnessed=False)

    def _in_view(self) -> list[_Hand]:
        return [hand for hand in self._hands if self._time - hand.stops[-1].end < _LOST_SECONDS]


def _distinct(fingertips: Sequence[Fingertips], length: float) -> list[Fingertips]:
    """Spread fingers can show as several tips, of which the clearest stands for the hand."""
    kept: list[Fingertips] = []
    for tips in fingertips:
        near = (other for other in kept if math.dist(other.point, tips.point) < length)
        if all(angle_between(other.origin, tips.origin) > _ONE_SEAT / 2 for other in near):
            kept.append(tips)
    return kept


def _fingers_on(quad: Quad, spread: Sequence[Fingertips], places: Places) -> float:
    place, has_a_tip = places.at(quad), any(lengths_from(quad, tips.point) < _REACH for tips in spread)
    return max(place.held, 0.6 * has_a_tip) * min(1, 3 * place.card)


def _strain(time: float, hand: _Hand, tips: Fingertips, length: float) -> float:
    """Under 1 where these fingertips could be this hand's."""
    before, last = hand.stops[-2:][0], hand.stops[-1]
    onward = (time - last.end) / (last.end - before.end) if last.speed and before is not last else 0
    ahead = [now + (now - then) * min(1, onward) for now, then in zip(last.tips.point, before.tips.point, strict=True)]
    way = min(math.dist(expected, tips.point) for expected in (last.tips.point, ahead)) / length
    turn = angle_between(hand.origin, tips.origin) / _ONE_SEAT
    may_be_crossed = way < 2 * _REACH and time - hand.traced_at < LIFT_SECONDS
    return math.hypot(way / (1 + _FASTEST * (time - last.end)), min(turn, _CROSSED) if may_be_crossed else turn)


def _closeness(stop: _Stop, quad: Quad, length: float) -> float:
    """From 0 to 1. Cards are lifted with the fingertips, and less often slapped with the palm."""
    (x, y), (dx, dy) = stop.tips.point, stop.tips.to_wrist
    apart = (lengths_from(quad, (x + dx * back * length, y + dy * back * length)) for back in _GRIPS)
    near = (weight / (1 + (each / _REACH) ** 4) for weight, each in zip(_GRIPS.values(), apart, strict=True))
    ahead = lengths_from(quad, (x - dx * 2 * _REACH * length, y - dy * 2 * _REACH * length))
    pointing = 2 * LEAST_GRIP * (not stop.speed and ahead < 1.5 * _REACH)  # One outstretched finger may not show.
    fingered = (held for middle, held in stop.held.items() if lengths_from(quad, middle) < _REACH / 2)
    return max(*near, pointing, *fingered)


def _load(tips: Fingertips, lying: Sequence[Quad], places: Places) -> float | None:
    """How much of what shows round the fingertips is card in their grip. Over a lying card there is no telling."""
    if not lying or any(off_centre(quad, tips.point) < 1.5 for quad in lying):
        return None
    (x, y), (u, v) = tips.point, centre(lying[0])
    place = places.at(tuple((x + 0.6 * (a - u), y + 0.6 * (b - v)) for a, b in lying[0]))
    return min(1, place.card * place.held / (1 - place.covered)) if place.covered < 0.8 else None
