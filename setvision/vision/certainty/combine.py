"""Join the two readers' answers into one reading, and decide whether it is certain."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from setvision.game.cards import Colour, Filling, Shape, card_from_code
from setvision.table.seen import PLAUSIBLE, Doubt, Evidence, Reading, SeenCard, closest_call
from setvision.vision.candidates import Candidate
from setvision.vision.certainty import doubts
from setvision.vision.certainty.calibration import Likeness, feature_odds, feature_terms
from setvision.vision.certainty.inks import is_unlike
from setvision.vision.learned import LearnedReading
from setvision.vision.measured.measurements import Measurements
from setvision.vision.measured.reading import MeasuredReading, explain

_BARRED_CONFIDENCE = 0.9  # The most, for a card that a fault of the view keeps from being certain.
_SECOND_OPINION = 0.2  # In a misleading view, or alone, the measured reader's own doubt has this share.
_VALUES: tuple[Sequence[object], ...] = ((1, 2, 3), ("$red", *tuple(Colour)[1:]), tuple(Filling), tuple(Shape))
_BRIGHT_INK = 0.8
_NUMBER, _COLOUR, _FILLING, _SHAPE = range(4)


@dataclass(frozen=True)
class Combined:
    """A card with no id yet. `rectangle_odds` is how far its angular shape is a rectangle and not a diamond."""

    seen: SeenCard
    rectangle_odds: float


@dataclass(frozen=True)
class Context:
    """What the other cards say of one: those of its `table`, and `in_film` all that were read before."""

    inks: Likeness
    is_picture: bool
    in_colour: bool
    in_film: bool
    table: Sequence[Candidate]


def combine(candidate: Candidate, context: Context) -> Combined:
    inks, in_colour = context.inks, context.in_colour
    view, learned, measured = candidate.view, candidate.learned, candidate.measured
    fitted = feature_odds(feature_terms(learned, measured, view, inks), candidate.reader)
    for feature in (_COLOUR, _FILLING):
        if measured and (not learned or doubts.misleading_fault(candidate, feature)):
            pairs = zip(fitted[feature], measured.odds[feature], strict=True)
            fitted[feature] = [joint + _SECOND_OPINION * (alone - joint) for joint, alone in pairs]
    number, colour, filling, (diamond, rectangle, *round_shapes) = fitted
    shape = [diamond + rectangle, *round_shapes]
    if not in_colour:  # All three stay open, and any trace of colour only orders them.
        colour = [0.33 + chance / 100 for chance in colour]
    odds = tuple(map(tuple, (number, colour, filling, shape)))
    best = tuple(map(_likeliest, odds))
    options = [{value for value in range(3) if chances[value] >= PLAUSIBLE} for chances in odds]
    confidence = math.prod(map(max, odds)) * candidate.chance

    doubt = doubts.barring_doubt(candidate, best[_NUMBER] + 1, context.table) if in_colour else Doubt.NO_COLOUR
    if context.is_picture:
        doubt = Doubt.MAYBE_NO_CARD
    rival = doubts.rival_colour(candidate, best[_COLOUR]) if best[_FILLING] else None
    is_likest = max(inks.colours) == inks.colours[best[_COLOUR]]
    if rival is not None and not (context.in_film and is_likest and is_unlike(inks, rival)):
        options[_COLOUR].add(rival)
        doubt = doubt or Doubt.TWO_COLOURS
    if doubt:
        _widen(options, odds, doubt)
        confidence = min(confidence, _BARRED_CONFIDENCE)
    elif open_features := [feature for feature in range(4) if len(options[feature]) > 1]:
        doubt = doubts.likely_doubt(candidate, min(open_features, key=lambda feature: max(odds[feature])))

    card = card_from_code(best, Shape.RECTANGLE if rectangle > diamond else Shape.DIAMOND)
    ranked = tuple(map(_ranked, options, odds))
    hue = _red_hue(measured.measurements) if measured and card.colour is Colour.RED else None
    reading = Reading(odds, ranked, doubt, partial(_evidence, learned, measured), hue)
    seen = SeenCard(0, card, confidence, doubt is None, view.quad, reading)
    return Combined(seen, rectangle / max(diamond + rectangle, 1e-30))


def _red_hue(found: Measurements | None) -> float | None:
    """Dull ink is brick red to the eye, however far a warm lamp turns its hue towards orange."""
    if found is None:
        return None
    hue = math.remainder(found.hue, 360)
    return hue if found.saturation > _BRIGHT_INK else min(hue, 0)


def _likeliest(odds: Sequence[float]) -> int:
    return odds.index(max(odds))


def _ranked(values: set[int], odds: Sequence[float]) -> tuple[int, ...]:
    return tuple(sorted(values, key=odds.__getitem__, reverse=True))


def _widen(options: list[set[int]], odds: Sequence[Sequence[float]], doubt: Doubt) -> None:
    """Open the features that this doubt could change. A doubtful card always has two readings or more."""
    if doubt in (Doubt.COVERED, Doubt.CUT_OFF):
        options[_NUMBER] |= {1, 2}
    for values, chances in zip(options, odds, strict=True):
        values |= {value for value in range(3) if chances[value] >= PLAUSIBLE / 10}
    if all(len(values) == 1 for values in options):
        weakest, two_best = closest_call(odds)
        options[weakest].update(two_best)


def _evidence(learned: LearnedReading | None, measured: MeasuredReading | None) -> tuple[Evidence, ...]:
    def answer(reader: LearnedReading | MeasuredReading | None, feature: int) -> str:
        if reader is None:
            return ""
        odds = reader.odds[feature]
        return f"{_VALUES[feature][_likeliest(odds)]} ({max(odds):.0%})"

    figures = explain(measured.measurements) if measured else [("", "")] * 4
    return tuple(
        Evidence(*figures[feature], answer(measured, feature), answer(learned, feature)) for feature in range(4)
    )
