"""One fitted weighing of all that the finder and the readers say. `python -m training.calibrate` fits it.

Each answer is a weighted sum of terms, taken as log odds. A reader that did not run gives terms of zero.
"""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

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
    "learned, large card",
    "learned, small card",
    "learned, coloured light",
    "measured, large card",
    "measured, small card",
    "like the deck, well seen",
    "like the deck, otherwise",
)
CARD_TERMS = ("constant", "finder", "learned", "learned, legible", "measured, tidy", "measured, legible")

UNKNOWN_INK = 0.2
"""A card's likeness to an ink that the table has not shown."""

_VALUES = FEATURE_LOGITS[-1].stop
_LEAST_CHANCE = 1e-6
# Both readers' mistakes are gross ones, so their "never" is worth only this much.
_LEARNED_NEVER, _MEASURED_NEVER = 0.005, 0.05
_STRONG_TINT = 0.5
_LARGE_PX = 90  # On a narrower card, thin lines lose their colour and blur fills the symbols.
_LARGE_TO_MEASURE_PX = 200  # A thin line's own hue shows only once it is a few pixels wide.
_EVEN_PAPER = 0.03  # Past this unevenness, glare or a shadow may have changed a filling's density.


class Likeness(NamedTuple):
    """From 0 to 1: how like a card is to the deck's other cards of each colour, and of its ink in each filling."""

    colours: tuple[float, ...] = (1, 1, 1)
    fillings: tuple[float, ...] = (1, 1, 1)


def feature_terms(
    learned: LearnedReading | None, measured: MeasuredReading | None, view: View, inks: Likeness
) -> Floats:
    """FEATURE_TERMS for each value of each feature, (13, terms)."""
    terms, found = np.zeros((len(FEATURE_TERMS), _VALUES)), measured and measured.measurements
    large, measurable = (min(1, narrower_way(view.quad) / px) ** 2 for px in (_LARGE_PX, _LARGE_TO_MEASURE_PX))
    if learned:
        logs = np.array([math.log(chance + _LEARNED_NEVER) for odds in learned.odds for chance in odds])
        tinted = 1 if found and found.is_overexposed else min(1, view.tint / _STRONG_TINT) ** 2
        terms[:3] = np.outer(((1 - tinted) * large, (1 - tinted) * (1 - large), tinted), logs)
    if measured:
        logs = np.array([math.log(chance + _MEASURED_NEVER) for odds in measured.odds for chance in odds])
        terms[3:5] = np.outer((measurable, 1 - measurable), logs)
    if found:
        compared = large * (UNKNOWN_INK not in inks.colours)
        even = math.exp(-((found.paper_unevenness / _EVEN_PAPER) ** 2))
        terms[5:, FEATURE_LOGITS[1]] = np.outer((compared, 1 - compared), np.log(inks.colours))
        terms[5, FEATURE_LOGITS[2]] = even * np.log(inks.fillings)
    return terms.T


def card_terms(strength: float, learned: LearnedReading | None, measured: MeasuredReading | None) -> list[float]:
    """CARD_TERMS. A ghost can fool the finder, the learned reader or the contours, but seldom all three."""
    found = measured.measurements if measured else None
    return [
        1,
        _log_odds(strength),
        _log_odds(learned.is_card) if learned else 0,
        legibility(learned.odds) if learned else 0,
        found.tidiness if found else 0,
        legibility(measured.odds) if measured else 0,
    ]


def feature_odds(terms: Floats, reader: str) -> list[list[float]]:
    """The chances of each feature's values. Shape has four."""
    scores = np.exp(np.einsum("vt,vt->v", terms, _weights(reader)[0])).tolist()
    return [[score / total for score in scores[part]] for part in FEATURE_LOGITS for total in [sum(scores[part])]]


def card_chance(terms: Sequence[float], reader: str) -> float:
    return 0.5 + 0.5 * math.tanh(float(_weights(reader)[1] @ terms) / 2)


def _log_odds(chance: float) -> float:
    return math.log((chance + _LEAST_CHANCE) / (1 - chance + _LEAST_CHANCE))


def legibility(odds: Sequence[Sequence[float]]) -> float:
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
