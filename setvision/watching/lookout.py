"""The lookout: a small network that compares a card's place with an earlier picture of it.

An arm can have the table's colour, and a shadow the shape of an arm. No threshold on the difference tells them apart.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels, logistic
from setvision.vision.network import run_network
from setvision.watching import lookout_io as io


@dataclass(frozen=True)
class Outlook:
    """The chance that the table shows where a card lay, and that a hand is on the card that lies there."""

    bare: float
    held: float


def place_picture(picture_bgr: Pixels, corners: Floats) -> Pixels:
    """The place at `corners` (4, 2) upright, with its surroundings. Beyond the picture is black."""
    # A parallelogram, since the perspective of four rough corners goes astray outside them.
    to_place = np.linalg.lstsq(np.column_stack([corners, np.ones(4)]), io.LOOKOUT_CARD, rcond=None)[0].T
    width, height = io.LOOKOUT_WH
    to_double = np.column_stack([2 * to_place[:, :2], 2 * to_place[:, 2] + 0.5])
    return cv2.resize(cv2.warpAffine(picture_bgr, to_double, (2 * width, 2 * height)), io.LOOKOUT_WH)


def look_out(before_bgr: Pixels, now_bgr: Pixels) -> Outlook:
    """Both are from `place_picture`, at one exposure."""
    picture = io.lookout_picture(before_bgr, now_bgr)
    chances = logistic(run_network("lookout", np.stack([picture, picture[::-1, ::-1]])).mean(axis=0)).tolist()
    return Outlook(chances[io.IS_BARE], chances[io.IS_HELD])
