"""Evidence about one card, added up over frames."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import replace

from setvision.game.cards import Shape, card_from_code
from setvision.table.seen import PLAUSIBLE, Doubt, Reading, SeenCard, reading_of, with_reading

_REMEMBERED = 12
_STEADY = 5  # This many frames that all agree can make a card certain, though none did alone.
_MOST_GAIN = 1.6  # Frames of a still table share their faults, so many are worth less than two independent ones.
_SWITCH_ODDS = 15  # How much likelier another reading must be before the shown one changes.
_PASSING = (Doubt.GLARE, Doubt.BLURRED, Doubt.UNCLEAR, Doubt.SMALL, Doubt.DARK)
_FLOOR = 1e-6


class Belief:
    """Once certain it stays so. Only the tracker, seeing another card in its place, ends that."""

    def __init__(self, first: SeenCard) -> None:
        self.seen = first
        self._recent: deque[SeenCard] = deque([first], _REMEMBERED)

    def add(self, sighting: SeenCard) -> None:
        if self.seen.certain or sighting is self._recent[-1]:
            return
        self._recent.append(sighting)
        usable = [seen for seen in self._recent if reading_of(seen).doubt is not Doubt.COVERED] or list(self._recent)
        odds = tuple(_pooled([reading_of(seen).odds[feature] for seen in usable]) for feature in range(4))
        options = tuple(
            tuple(value for value in sorted(range(3), key=lambda value: -chances[value]) if chances[value] >= PLAUSIBLE)
            for chances in odds
        )
        clear = all(len(values) == 1 for values in options)
        code = tuple(
            shown if not clear and chances[shown] * _SWITCH_ODDS > max(chances) else values[0]
            for shown, chances, values in zip(self.seen.card.code, odds, options, strict=True)
        )
        rectangles = sum(seen.shape is Shape.RECTANGLE for seen in usable) > sum(
            seen.shape is Shape.DIAMOND for seen in usable
        )
        card = card_from_code(code, Shape.RECTANGLE if rectangles else Shape.DIAMOND)
        latest = reading_of(next((seen for seen in reversed(usable) if not seen.certain), sighting))
        vouched = any(seen.certain and seen.card == card for seen in usable) or (
            len(usable) >= _STEADY and all(seen.card == card for seen in usable)
        )
        if clear and vouched and 2 * sum(seen.certain or _is_passing(seen) for seen in usable) > len(usable):
            reading = Reading(odds, options, None, reading_of(sighting).explain)
        else:
            widened = tuple(
                tuple(dict.fromkeys((shown, *a, *b))) for shown, a, b in zip(code, options, latest.options, strict=True)
            )
            reading = Reading(odds, widened, latest.doubt or Doubt.UNCLEAR, latest.explain)
        confidence = math.prod(chances[value] for chances, value in zip(odds, code, strict=True))
        self.seen = with_reading(replace(sighting, card=card, confidence=confidence), reading)


def _is_passing(seen: SeenCard) -> bool:
    """Whether more frames can settle this doubt. They cannot settle one that the odds do not show."""
    reading = reading_of(seen)
    return reading.doubt in _PASSING and min(map(max, reading.odds)) < 1 - PLAUSIBLE


def _pooled(frames: list[tuple[float, ...]]) -> tuple[float, ...]:
    gain = min(_MOST_GAIN, math.sqrt(len(frames))) / len(frames)
    weights = [math.exp(gain * sum(math.log(max(odds[value], _FLOOR)) for odds in frames)) for value in range(3)]
    return tuple(weight / sum(weights) for weight in weights)
