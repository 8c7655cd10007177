"""The learned reader: a small network that also says "not a card", "covered" and "under glare"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels, logistic
from setvision.vision import network_io as io
from setvision.vision.network import run_network

_TEMPERATURE = 1.25  # Trained on rendered cards, the network is a little too sure of real ones.
BATCH = 4  # One fixed size, since cv2.dnn lays out its buffers again whenever the size changes.


@dataclass(frozen=True)
class LearnedReading:
    """Probabilities. `odds` has a tuple for each feature, and shape has four in the order of `Shape`."""

    odds: tuple[tuple[float, ...], ...]
    is_card: float
    covered: float
    glare: float
    shifts: Floats
    """Where the card's true corners lie, (4, 2), from the crop's own and in shares of the card."""

    @property
    def misfit(self) -> float:
        """How far the crop is from framing the card."""
        return float(np.abs(self.shifts).max())


def read_learned(balanced_crops: Sequence[Pixels]) -> list[LearnedReading]:
    return _readings(_logits([io.reader_picture(crop) for crop in balanced_crops]))


def read_learned_closely(balanced_bgr: Pixels) -> LearnedReading:
    """The mean over the crop's four mirror images, which is steadier and four times the work."""
    picture = io.reader_picture(balanced_bgr)
    answers = _logits([picture, *(cv2.flip(picture, code) for code in (1, 0, -1))])
    for view, axis in ((1, 0), (2, 1), (3, 0), (3, 1)):
        answers[view, io.CORNER_SHIFTS] = io.mirrored_shifts(answers[view, io.CORNER_SHIFTS], axis)
    return _readings(answers.mean(axis=0, keepdims=True))[0]


def _logits(pictures: list[Pixels]) -> Floats:
    padded = pictures + pictures[:1] * (-len(pictures) % BATCH)
    batches = [run_network("reader", np.stack(padded[start : start + BATCH])) for start in range(0, len(padded), BATCH)]
    return np.concatenate([np.zeros((0, io.READER_OUTPUTS)), *batches])[: len(pictures)]


def _readings(logits: Floats) -> list[LearnedReading]:
    weights = [np.exp(logits[:, columns].clip(-60, 60) / _TEMPERATURE) for columns in io.FEATURE_LOGITS]
    odds = [(feature / feature.sum(axis=1, keepdims=True)).tolist() for feature in weights]
    chances = logistic(logits[:, [io.IS_CARD, io.IS_COVERED, io.IS_GLARING]]).tolist()
    shifts = logits[:, io.CORNER_SHIFTS].reshape(-1, 4, 2) * io.SHIFT_UNIT
    return [
        LearnedReading(tuple(tuple(feature[row]) for feature in odds), is_card, covered, glare, shifts[row])
        for row, (is_card, covered, glare) in enumerate(chances)
    ]
