"""Whose hands were at some cards as they left. Two hands from one seat are one player."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from setvision.geometry import Point, angle_between
from setvision.tracking.state import LEAST_GRIP, Departure, Visit

SNATCHING_GRIP = 0.4
_LIFTING_SECONDS = 0.25  # A card can still be read for so long after its hand's last stop there.
_LEANING_SECONDS = 2.5
_ARM_SPREAD = math.radians(22)  # How far from its seat an arm usually comes in.
_UNSEEN_HAND = 0.01  # The grip that any player may have had without being seen.
_SURE_OF_A_SEAT = 0.85

Seats = Mapping[str, Point]


def seat_at(origin: Point | None, seats: Seats) -> str | None:
    """The player whose seat is clearly the nearest."""
    chances = _seat_chances(origin, seats) if origin and seats else {}
    return next((name for name, chance in chances.items() if chance >= _SURE_OF_A_SEAT), None)


def lifts_of(departure: Departure) -> list[Visit]:
    """The visits that can have taken the card away."""
    return [visit for visit in departure.visits if visit.end >= departure.seen_at - _LIFTING_SECONDS]


def likeliest_lift(departure: Departure) -> Visit | None:
    return max(lifts_of(departure), key=lambda visit: visit.grip, default=None)


def holders_of(departure: Departure, seats: Seats) -> set[str]:
    """The players whose hands were at this card as it left."""
    origins = (visit.origin for visit in lifts_of(departure) if visit.grip > LEAST_GRIP)
    return {name for origin in origins if (name := seat_at(origin, seats))}


def grips_of(visits: Iterable[Visit], seats: Seats) -> dict[str, float]:
    """Each player's firmest grip among these. An arm between two seats shares its grip out."""
    grips = dict.fromkeys(seats, _UNSEEN_HAND)
    for visit in visits:
        for name, chance in _seat_chances(visit.origin, seats).items():
            grips[name] = max(grips[name], visit.grip * chance)
    return grips


def taker_odds(departure: Departure, seats: Seats) -> dict[str, float]:
    """How much likelier than before the hands make each player as this card's taker."""
    grips = grips_of(lifts_of(departure), seats)
    return {name: grip * len(grips) / sum(grips.values()) for name, grip in grips.items()}


def sharers(departures: Sequence[Departure], seats: Seats) -> set[str]:
    """The players who may each have snatched one of these cards, if there are several. Who came too late is none."""
    by_card = [
        [lift for lift in lifts_of(each) if lift.grip > SNATCHING_GRIP and not is_leaning(lift, each)]
        for each in departures
    ]
    snatches = [max(lifts, key=lambda lift: lift.grip) for lifts in by_card if lifts]
    snatches += sorted((lift for lifts in by_card for lift in lifts), key=lambda lift: lift.start)[:1]
    chances = (each for visit in snatches if seats for each in _seat_chances(visit.origin, seats).items())
    parties = {name for name, chance in chances if chance > 1 - _SURE_OF_A_SEAT}
    return parties if len(parties) > 1 else set()


def is_leaning(visit: Visit, departure: Departure) -> bool:
    """Whether this arm lay on the card so long that it may only have rested there. Passing arms change its number."""
    own = (each for each in departure.visits if angle_between(each.origin, visit.origin) < _ARM_SPREAD)
    about_then = (each for each in own if max(visit.start - each.end, each.start - visit.end) < _LEANING_SECONDS)
    return sum(each.end - each.start for each in about_then if each.grip > LEAST_GRIP) > _LEANING_SECONDS


def _seat_chances(origin: Point, seats: Seats) -> dict[str, float]:
    # Players who sit close keep their elbows in. Two in one seat cannot be told apart anyway.
    gaps = [angle_between(*pair) for pair in combinations(seats.values(), 2)]
    spread = max(_ARM_SPREAD / 2, min([_ARM_SPREAD, *(gap / 3 for gap in gaps)]))
    weights = {name: math.exp(-((angle_between(origin, seat) / spread) ** 2) / 2) for name, seat in seats.items()}
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}
