"""Whose hands took some cards. Two hands from one seat are one player."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import combinations

from setvision.geometry import Point, angle_between
from setvision.tracking.state import Departure, Reach

LEAST_GRIP = 0.1
"""A hand with less was not at the card."""
_ARM_SPREAD = math.radians(22)  # How far from its seat an arm usually comes in.
_UNSEEN_HAND = 0.01  # The grip that any player may have had without being seen.
_SURE_OF_A_SEAT, _SURE_OF_A_TAKER = 0.85, 0.97


def seat_at(origin: Point | None, seats: Mapping[str, Point]) -> str | None:
    """The player whose seat is clearly the nearest."""
    return _leader(_seat_chances(origin, seats), _SURE_OF_A_SEAT) if origin and seats else None


def reaches_of(departure: Departure) -> tuple[Reach, ...]:
    """A departure that gives only an origin stands for one hand with a firm grip."""
    return departure.reaches or ((Reach(0, departure.origin, 1, departure.time),) if departure.origin else ())


def holders_of(departure: Departure, seats: Mapping[str, Point]) -> set[str]:
    """The players whose hands were at this card."""
    origins = (reach.origin for reach in reaches_of(departure) if reach.grip > LEAST_GRIP)
    return {name for origin in origins if (name := seat_at(origin, seats))}


def taker_odds(departure: Departure, seats: Mapping[str, Point]) -> dict[str, float]:
    """How much likelier than before the hands make each player as this card's taker."""
    grips = dict.fromkeys(seats, _UNSEEN_HAND)
    for reach in reaches_of(departure):
        for name, chance in _seat_chances(reach.origin, seats).items():
            grips[name] = max(grips[name], reach.grip * chance)
    return {name: grip * len(grips) / sum(grips.values()) for name, grip in grips.items()}


def taker_of(departures: Sequence[Departure], seats: Mapping[str, Point]) -> str | None:
    """The one player whose hands account for all these cards, if that is clear."""
    odds = [taker_odds(each, seats) for each in departures]
    taker = _leader({name: math.prod(each[name] for each in odds) for name in seats}, _SURE_OF_A_TAKER)
    # One arm gives the same origin for every card, so a doubt about its seat does not shrink with their number.
    return taker if sum(taker in holders_of(each, seats) for each in departures) > 1 else None


def _seat_chances(origin: Point, seats: Mapping[str, Point]) -> dict[str, float]:
    # Players who sit close keep their elbows in. Two in one seat cannot be told apart anyway.
    gaps = [angle_between(*pair) for pair in combinations(seats.values(), 2)]
    spread = max(_ARM_SPREAD / 2, min([_ARM_SPREAD, *(gap / 3 for gap in gaps)]))
    weights = {name: math.exp(-((angle_between(origin, seat) / spread) ** 2) / 2) for name, seat in seats.items()}
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def _leader(weights: Mapping[str, float], share: float) -> str | None:
    return next((name for name, weight in weights.items() if weight >= share * sum(weights.values())), None)
