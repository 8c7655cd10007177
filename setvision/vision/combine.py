"""Join the two readers' answers into one reading, and decide whether it is certain."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from operator import mul

from setvision.game.cards import Colour, Filling, Shape, card_from_code
from setvision.geometry import narrower_way
from setvision.table.seen import PLAUSIBLE, Doubt, Evidence, Reading, SeenCard, closest_call
from setvision.vision import conditions
from setvision.vision.candidates import Candidate
from setvision.vision.learned import LearnedReading
from setvision.vision.margins import margins_show
from setvision.vision.measured import MeasuredReading, explain

BARRED_CONFIDENCE = 0.9
"""The most confidence in a card that a fault of the view keeps from being certain."""

_MEASURED_WEIGHT = 0.7
_MEASURABLE_PX = 40  # On a narrower card, blur fills the symbols and misleads the measurements.
_MEASURED_FLOOR = 0.03  # Its mistakes are gross ones, so its "never" is worth only this much.
_FIRM_DISSENT = 0.95  # A measured answer this sure stays plausible, unless...
_OVERWHELMING = 0.9995  # ...the learned reader is this sure of another.
_VALUES: tuple[Sequence[object], ...] = ((1, 2, 3), tuple(Colour), tuple(Filling), tuple(Shape))
_SHADOW_EDGE, _PLAUSIBLE_IN_SHADOW = 0.06, 0.0007  # A shadow's edge across a symbol can hide its stripes.
_NUMBER, _COLOUR, _FILLING, _SHAPE = range(4)
_PATTERNED = 1


@dataclass(frozen=True)
class Combined:
    """A card with no id yet. `rectangle_odds` is how far its angular shape is a rectangle and not a diamond."""

    seen: SeenCard
    rectangle_odds: float


def combine(candidate: Candidate, in_colour: bool = True, ink_weights: Sequence[float] = (1, 1, 1)) -> Combined:
    """`ink_weights` is what the table's other cards say of this one's colour."""
    view, learned, measured = candidate.view, candidate.learned, candidate.measured
    trust = _MEASURED_WEIGHT * min(1, (narrower_way(view.quad) / _MEASURABLE_PX) ** 3)
    wide = [
        _joint(learned.odds[feature] if learned else (), measured.odds[feature] if measured else (), trust)
        for feature in range(4)
    ]
    wide[_COLOUR] = _shares(list(map(mul, wide[_COLOUR], ink_weights)) if in_colour else [1, 1, 1])
    odds = tuple(map(_three_way, wide))
    best = [_likeliest(feature) for feature in odds]
    options = [{value for value in range(3) if odds[feature][value] >= PLAUSIBLE} for feature in range(4)]
    if learned and measured:
        for feature in range(4):
            options[feature] |= _dissent(_three_way(learned.odds[feature]), _three_way(measured.odds[feature]))
    found = measured.measurements if measured else None
    if found and found.paper_unevenness > _SHADOW_EDGE and odds[_FILLING][_PATTERNED] > _PLAUSIBLE_IN_SHADOW:
        options[_FILLING].add(_PATTERNED)

    doubt = conditions.barring_doubt(view, learned) if in_colour else Doubt.NO_COLOUR
    span = found.span if found and found.count == best[_NUMBER] + 1 else None
    suspicion = learned.covered + 1 - max(learned.odds[_NUMBER]) if learned else PLAUSIBLE
    if doubt is None and not margins_show(view.crop_bgr, best[_NUMBER] + 1, span, suspicion):
        doubt = conditions.hiding_doubt(view)
    confidence = math.prod(max(feature) for feature in odds) * (learned.is_card if learned else 1)
    if doubt:
        _widen(options, odds, doubt)
        confidence = min(confidence, BARRED_CONFIDENCE)
    elif any(len(values) > 1 for values in options):
        doubt = conditions.likely_doubt(view, learned)

    diamond, rectangle = wide[_SHAPE][:2]
    card = card_from_code(tuple(best), Shape.RECTANGLE if rectangle > diamond else Shape.DIAMOND)
    ranked = tuple(
        tuple(sorted(values, key=lambda value: -chances[value])) for values, chances in zip(options, odds, strict=True)
    )
    hue = math.remainder(found.hue, 360) if found and card.colour is Colour.RED else None
    seen = SeenCard(
        0,
        card,
        confidence,
        doubt is None,
        view.quad,
        Reading(odds, ranked, doubt, partial(_evidence, learned, measured), hue),
    )
    return Combined(seen, rectangle / max(diamond + rectangle, 1e-30))


def _joint(learned: Sequence[float], measured: Sequence[float], trust: float) -> tuple[float, ...]:
    if not (learned and measured):
        return tuple(learned or measured)
    weights = [first * (second + _MEASURED_FLOOR) ** trust for first, second in zip(learned, measured, strict=True)]
    return _shares(weights)


def _shares(weights: Sequence[float]) -> tuple[float, ...]:
    total = sum(weights)
    return tuple(weight / total for weight in weights)


def _three_way(odds: Sequence[float]) -> tuple[float, ...]:
    """Odds over the game's three values, in which diamond and rectangle are one."""
    return tuple(odds) if len(odds) == 3 else (odds[0] + odds[1], odds[2], odds[3])


def _likeliest(odds: Sequence[float]) -> int:
    return odds.index(max(odds))


def _dissent(learned: Sequence[float], measured: Sequence[float]) -> set[int]:
    stands = max(measured) > _FIRM_DISSENT and max(learned) < _OVERWHELMING
    return {_likeliest(learned), _likeliest(measured)} if stands else {_likeliest(learned)}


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
