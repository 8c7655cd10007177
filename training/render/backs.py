"""The backs of SET cards."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import Pixels
from training.render.chance import Rng, from_hsv, pale_colour
from training.render.doodles import write
from training.render.props import card_back

_LONG, _SHORT = 200, 128


def random_back(rng: Rng) -> Pixels:
    """An upright back in BGR."""
    return card_back(rng) if rng.random() < 0.4 else _tiled_back(rng)


def _tiled_back(rng: Rng) -> Pixels:
    """Three lettered tiles on a slant, each over its shadow, on a dark ground with a white border."""
    hue = rng.uniform(250, 305) if rng.random() < 0.75 else rng.choice([0, 220]) + rng.normal(0, 12)
    ground, pale = from_hsv(hue, rng.uniform(0.3, 0.95), rng.uniform(0.2, 0.8)), pale_colour(rng)
    dark = tuple(np.multiply(ground, rng.uniform(0.1, 0.7)))
    shade = tuple(np.add(np.multiply(ground, 0.5), rng.uniform(20, 120)))
    logo = np.full((_SHORT, _LONG, 3), ground, np.uint8)
    width, height, step = int(rng.integers(36, 50)), int(rng.integers(48, 68)), int(rng.integers(0, 7))
    for index, letter in enumerate("SET"):
        left, top = 100 + (width + 3) * (2 * index - 3) // 2, 60 - height // 2 + step * (index - 1)
        cv2.rectangle(logo, (left - 7, top + 12), (left + width - 9, top + height + 12), shade, -1)
        cv2.rectangle(logo, (left, top), (left + width, top + height), pale, -1)
        cv2.rectangle(logo, (left, top), (left + width, top + height), dark, 2)
        write(logo, letter, (left + width * 0.16, top + height * 0.78), height * 0.58, dark)
    turn = cv2.getRotationMatrix2D((_LONG / 2, _SHORT / 2), rng.uniform(-20, 20), rng.uniform(0.8, 1.1))
    back = cv2.warpAffine(logo, turn, (_LONG, _SHORT), borderValue=ground)
    if rng.random() < 0.85:
        cv2.rectangle(back, (0, 0), (_LONG - 1, _SHORT - 1), pale, int(rng.integers(6, 20)))
    return cv2.rotate(back, cv2.ROTATE_90_CLOCKWISE)
