"""One fitted weighing of all that the finder and the readers say. `python -m training.calibrate` fits it.

Each answer is a weighted sum of terms, taken as log odds. A reader that did not run gives terms of zero.
"""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from setvision.errors import SetvisionError
from setvision.files import shipped
from setvision.geometry import narrower_way
from setvision.pictures.arrays import Floats
from setvision.vision.conditions import View
from setvision.vision.learned import LearnedReading
from setvision.vision.measured.reading import MeasuredReading
from setvision.vision.network_io import FEATURE_LOGITS

FEATURE_TERMS = (
    "learned, white light",
    "learned, coloured light",
    "measured, large card",
    "measured, small card",
    "like the table's inks",
)
CARD_TERMS = ("constant", "finder", "learned", "learned, legible", "measured, tidy", "measured, legible")

_VALUES = FEATURE_LOGITS[-1].stop
_LEAST_CHANCE = 1e-6
_GROSS_MISTAKE = 0.02  # The measured reader's mistakes are gross ones, so its "never" is worth only this much.
_CLEARER = 1.2  # Real photos are clearer than the scenes of the fit. Past this, a misread one nears certainty.
_STRONG_TINT = 0.5
_MEASURABLE_PX = 45  # On a narrower card, blur fills the symbols.


def feature_terms(
    learned: LearnedReading | None, measured: MeasuredReading | None, view: View, inks: Sequence[float]
) -> Floats:
    """FEATURE_TERMS for each value of each feature, (13, terms)."""
    terms = np.zeros((len(FEATURE_TERMS), _VALUES))
    if learned:
        logs = np.array([math.log(max(chance, _LEAST_CHANCE)) for odds in learned.odds for chance in odds])
        tinted = min(1, view.tint / _STRONG_TINT) ** 2
        terms[0], terms[1] = logs * (1 - tinted), logs * tinted
    if measured:
        logs = np.array([math.log(chance + _GROSS_MISTAKE) for odds in measured.odds for chance in odds])
        large = min(1, narrower_way(view.quad) / _MEASURABLE_PX) ** 3
        terms[2], terms[3] = logs * large, logs * (1 - large)
    terms[4, FEATURE_LOGITS[1]] = [math.log(likeness) for likeness in inks]
    return terms.T


def card_terms(strength: float, learned: LearnedReading | None, measured: MeasuredReading | None) -> list[float]:
    """CARD_TERMS. A ghost can fool the finder, the learned reader or the contours, but seldom all three."""
    found = measured.measurements if measured else None
    return [
        1,
        _log_odds(strength),
        _log_odds(learned.is_card) if learned else 0,
        _legibility(learned.odds) if learned else 0,
        found.tidiness if found else 0,
        _legibility(measured.odds) if measured else 0,
    ]


def feature_odds(terms: Floats, reader: str) -> list[list[float]]:
    """The chances of each feature's values. Shape has four."""
    scores = np.exp(_CLEARER * np.einsum("vt,vt->v", terms, _weights(reader)[0])).tolist()
    return [[score / total for score in scores[part]] for part in FEATURE_LOGITS for total in [sum(scores[part])]]


def card_chance(terms: Sequence[float], reader: str) -> float:
    return 0.5 + 0.5 * math.tanh(float(_weights(reader)[1] @ terms) / 2)


def _log_odds(chance: float) -> float:
    return math.log((chance + _LEAST_CHANCE) / (1 - chance + _LEAST_CHANCE))


def _legibility(odds: Sequence[Sequence[float]]) -> float:
    number, _, filling, shape = map(max, odds)  # Colour is left out for black-and-white photos.
    return number * filling * shape


@cache
def _weights(reader: str) -> tuple[Floats, Floats]:
    """For each value of each feature, and for being a card."""
    path = shipped("models/calibration.json")
    try:
        fitted = json.loads(path.read_bytes())[reader]
    except (OSError, ValueError) as error:
        raise SetvisionError(f"The weights at {path} are missing or damaged. Install setvision again.") from error
    *features, card = (list(weights.values()) for weights in fitted.values())
    return np.repeat(features, [part.stop - part.start for part in FEATURE_LOGITS], axis=0), np.array(card)
