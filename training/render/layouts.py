"""Where cards lie on the table, in millimetres, and how a camera sees that plane."""

from __future__ import annotations

import math

import numpy as np

from setvision.pictures.arrays import UNIT_SQUARE, Floats
from training.render.chance import Rng, rotation
from training.render.faces import CARD_MM

_CARD = (UNIT_SQUARE - 0.5) * CARD_MM


def card_at(centre: Floats | tuple[float, float], radians: float) -> Floats:
    """The corners (4, 2) of a card."""
    corners: Floats = _CARD @ rotation(radians) + centre
    return corners


def grid(rng: Rng, count: int, columns: int, gap: float, untidiness: float) -> list[Floats]:
    """Rows of cards about the origin. An `untidiness` of 1 is a careless deal."""
    middle = np.array([columns - 1, math.ceil(count / columns) - 1]) / 2
    places = (np.array([(index % columns, index // columns) for index in range(count)]) - middle) * np.add(CARD_MM, gap)
    return [card_at(place + rng.normal(0, 3 * untidiness, 2), rng.normal(0, 0.07 * untidiness)) for place in places]


def scatter(rng: Rng, count: int, reach: float, spacing: float) -> list[Floats]:
    """Up to `count` cards at any angle, with centres at least `spacing` apart."""
    centres: list[Floats] = []
    for centre in rng.uniform(-reach, reach, (count * 5, 2)):
        if len(centres) < count and all(math.dist(centre, other) > spacing for other in centres):
            centres.append(centre)
    return [card_at(centre, rng.uniform(0, np.pi)) for centre in centres]


def fan(count: int, step_radians: float, pivot_mm: float) -> list[Floats]:
    """Cards held in a hand, turned about a point `pivot_mm` below their centres."""
    angles = (np.arange(count) - (count - 1) / 2) * step_radians
    return [card_at(np.array([0, -pivot_mm]) @ rotation(angle) + (0, pivot_mm), angle) for angle in angles]


def camera_view(
    size_wh: tuple[int, int], card_px: float, tilt_degrees: float, distance_mm: float, yaw: float = 0, roll: float = 0
) -> Floats:
    """The homography from table to picture, for a camera `tilt_degrees` from overhead that looks at the origin."""
    tilt, scale = math.radians(tilt_degrees), card_px / CARD_MM[1]
    turn_table, turn_camera = np.eye(3), np.eye(3)
    turn_table[:2, :2], turn_camera[:2, :2] = rotation(yaw), rotation(roll)
    lean = np.array([[scale, 0, 0], [0, scale * math.cos(tilt), 0], [0, -math.sin(tilt) / distance_mm, 1]])
    centre = np.array([[1, 0, size_wh[0] / 2], [0, 1, size_wh[1] / 2], [0, 0, 1]])
    view: Floats = centre @ turn_camera @ lean @ turn_table
    return view


def nearness(points_mm: Floats, view: Floats) -> float:
    """Depth of the nearest point, where the origin's is 1 and the camera's is 0."""
    return float((points_mm @ view[2, :2] + view[2, 2]).min())
