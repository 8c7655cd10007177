"""Whose arm an entry point is."""

from __future__ import annotations

import math
from collections.abc import Mapping

from setvision.geometry import Point

_CLEAR_LEAD = 0.22  # Of the angle between two seats. An arm nearer the middle than this could be either's.


def seat_at(origin: Point | None, seats: Mapping[str, Point]) -> str | None:
    """The player whose seat is clearly the nearest."""
    if origin is None or not seats:
        return None
    (near, name), *others = sorted((_angle_between(origin, seat), name) for name, seat in seats.items())
    return name if not others or others[0][0] - near > _CLEAR_LEAD * (others[0][0] + near) else None


def _angle_between(first: Point, second: Point) -> float:
    turn = math.atan2(first[1] - 0.5, first[0] - 0.5) - math.atan2(second[1] - 0.5, second[0] - 0.5)
    return abs(math.remainder(turn, math.tau))
