"""Where players sit round the picture."""

from __future__ import annotations

import math
from collections.abc import Sequence

from setvision.geometry import Point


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
