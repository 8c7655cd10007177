"""The learned reader: a small network that also says "not a card", "a back", "covered" and "under glare"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from setvision.pictures.arrays import Floats, Pixels, logistic
from setvision.vision import network_io as io
from setvision.vision.conditions import View
from setvision.vision.network import run_network

_BATCH = 4  # One fixed size, since cv2.dnn lays out its buffers again whenever the size changes.


@dataclass(frozen=True)
class LearnedReading:
    """Probabilities. `odds` has a tuple for each feature, and shape has four in the order of `Shape`."""

    odds: tuple[tuple[float, ...], ...]
    is_card: float
    is_back: float
    covered: float
    glare: float
    misfit: float
    """How far the crop is from framing the card: the greatest of the shifts."""
    shifts: Floats
    """Where the card's true corners lie, (4, 2), from the crop's own and in shares of the card."""


def read_learned(views: Sequence[View]) -> list[LearnedReading]:
    """A glance at each of one view or more."""
    padded = [*views, *[views[0]] * (-len(views) % _BATCH)]
    batches = [padded[start : start + _BATCH] for start in range(0, len(padded), _BATCH)]
    answers = [
        _logits(np.stack([io.reader_picture(view.crop_bgr) for view in batch]), [view.paper_bgr for view in batch])
        for batch in batches
    ]
    return _readings(np.concatenate(answers)[: len(views)])


def read_learned_closely(view: View) -> LearnedReading:
    """The mean over the crop's four mirror images, which is steadier and four times the work."""
    picture = io.reader_picture(view.crop_bgr)
    answers = _logits(np.stack([picture, picture[:, ::-1], picture[::-1], picture[::-1, ::-1]]), [view.paper_bgr] * 4)
    for mirrored, axis in ((1, 0), (2, 1), (3, 0), (3, 1)):
        answers[mirrored, io.CORNER_SHIFTS] = io.mirrored_shifts(answers[mirrored, io.CORNER_SHIFTS], axis)
    return _readings(answers.mean(axis=0, keepdims=True))[0]


def _logits(pictures_bgr: Pixels, papers_bgr: Sequence[Floats]) -> Floats:
    inputs = np.empty((len(pictures_bgr), io.READER_CHANNELS, *io.READER_WH[::-1]), np.uint8)
    inputs[:, :3], inputs[:, 3:] = pictures_bgr.transpose(0, 3, 1, 2), np.array(papers_bgr)[..., None, None]
    return run_network("reader", inputs.transpose(0, 2, 3, 1))


def _readings(logits: Floats) -> list[LearnedReading]:
    weights = np.exp(logits[:, : io.IS_CARD].astype(float).clip(-300, 300)).tolist()
    chances = logistic(logits[:, [io.IS_CARD, io.IS_BACK, io.IS_COVERED, io.IS_GLARING]].astype(float)).tolist()
    shifts = logits[:, io.CORNER_SHIFTS].reshape(-1, 4, 2) * io.SHIFT_UNIT
    misfits = np.abs(shifts).max(axis=(1, 2)).tolist()
    odds = [tuple(_shares(row[part]) for part in io.FEATURE_LOGITS) for row in weights]
    return [
        LearnedReading(odds[row], is_card, is_back, covered, glare, misfits[row], shifts[row])
        for row, (is_card, is_back, covered, glare) in enumerate(chances)
    ]


def _shares(weights: Sequence[float]) -> tuple[float, ...]:
    total = sum(weights)
    return tuple(weight / total for weight in weights)
