"""Where players sit round the picture, and whose arm an entry point is."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from setvision.geometry import Point

_CLEAR_LEAD = 0.22  # Of the angle between two seats. An arm nearer the middle than this could be either's.


def spaced_seats(players: Sequence[str]) -> dict[str, Point]:
    """Evenly round the picture, in fractions of it: the first at the bottom, then clockwise."""
    angles = (math.pi / 2 + math.tau * index / len(players) for index in range(len(players)))
    return {
        name: on_border((0.5 + math.cos(angle), 0.5 + math.sin(angle)))
        for name, angle in zip(players, angles, strict=True)
    }


def on_border(point: Point) -> Point:
    """Where the line from the picture's centre through `point` meets its edge."""
    x, y = point[0] - 0.5, point[1] - 0.5
    reach = 2 * max(abs(x), abs(y))
    return (round(0.5 + x / reach, 3), round(0.5 + y / reach, 3)) if reach else (0.5, 1.0)


def seat_at(origin: Point | None, seats: Mapping[str, Point]) -> str | None:
    """The player whose seat is clearly the nearest."""
    if origin is None or not seats:
        return None
    (near, name), *others = sorted((_angle_between(origin, seat), name) for name, seat in seats.items())
    return name if not others or others[0][0] - near > _CLEAR_LEAD * (others[0][0] + near) else None


def _angle_between(first: Point, second: Point) -> float:
    turn = math.atan2(first[1] - 0.5, first[0] - 0.5) - math.atan2(second[1] - 0.5, second[0] - 0.5)
    return abs(math.remainder(turn, math.tau))
