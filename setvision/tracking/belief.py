"""Evidence about one card, added up over frames."""

from __future__ import annotations

import math
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace

from setvision.game.cards import Card, Shape, card_from_code
from setvision.table.seen import PLAUSIBLE, Doubt, SeenCard, doubted_as_twin, known_card, reading_of, with_reading

_REMEMBERED = 12
_STEADY = 5  # This many frames that all agree can make a card certain, though none did alone.
_MOST_GAIN = 1.6  # Frames of a still table share their faults, so many are worth less than two independent ones.
_SWITCH_ODDS = 15  # How much likelier another reading must be before the shown one changes.
_PASSING = (Doubt.GLARE, Doubt.BLURRED, Doubt.UNCLEAR, Doubt.SMALL, Doubt.DARK)


class Belief:
    """A certain card stays so through poor views of it, until one says that it is another card."""

    def __init__(self, first: SeenCard) -> None:
        self.seen = first
        self._recent: deque[SeenCard] = deque([first], _REMEMBERED)
        self._is_named = False

    @classmethod
    def named(cls, card: Card) -> Belief:
        """A person's word, which no reading changes."""
        belief = cls(known_card(0, card))
        belief._is_named = True
        return belief

    def add(self, sighting: SeenCard) -> None:
        if self._is_named or sighting is self._recent[-1]:
            return
        if self.seen.certain:
            doubt = reading_of(sighting).doubt
            if doubt is Doubt.COVERED or (sighting.card == self.seen.card and doubt is not Doubt.TWICE):
                return
            # However often it was seen so, that may have been one fault.
            self._recent = deque([self.seen], _REMEMBERED)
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
        card = card_from_code(code, max(Shape.DIAMOND, Shape.RECTANGLE, key=[seen.shape for seen in usable].count))
        latest = reading_of(next((seen for seen in reversed(usable) if not seen.certain), sighting))
        if clear and _vouch_for(card, usable):
            reading = replace(reading_of(sighting), odds=odds, options=options, doubt=None)
        else:
            widened = tuple(
                tuple(dict.fromkeys((shown, *a, *b))) for shown, a, b in zip(code, options, latest.options, strict=True)
            )
            reading = replace(latest, odds=odds, options=widened, doubt=latest.doubt or Doubt.UNCLEAR)
        confidence = math.prod(chances[value] for chances, value in zip(odds, code, strict=True))
        self.seen = with_reading(replace(sighting, card=card, confidence=confidence), reading)


def with_twins_doubted(cards: Sequence[SeenCard]) -> list[SeenCard]:
    """A deck has one of each card, so of two that read clearly alike, either may be misread."""
    copies = Counter(seen.card for seen in cards if seen.certain or reading_of(seen).doubt is Doubt.TWICE)
    twins = [seen for seen in cards if seen.certain and copies[seen.card] > 1 and seen.confidence < 1]
    return [doubted_as_twin(seen) if seen in twins else seen for seen in cards]


def _vouch_for(card: Card, sightings: Sequence[SeenCard]) -> bool:
    """Whether the view has cleared and shows what it seemed to all along, or most looks were good enough."""
    agree = all(seen.card == card for seen in sightings)
    if agree and sightings[-1].certain:
        return True
    is_backed = any(seen.certain and seen.card == card for seen in sightings) or (agree and len(sightings) >= _STEADY)
    return is_backed and 2 * sum(seen.certain or _is_passing(seen) for seen in sightings) > len(sightings)


def _is_passing(seen: SeenCard) -> bool:
    """Whether more frames can settle this doubt. They cannot settle one that the odds do not show."""
    reading = reading_of(seen)
    return reading.doubt in _PASSING and min(map(max, reading.odds)) < 1 - PLAUSIBLE


def _pooled(frames: list[tuple[float, ...]]) -> tuple[float, ...]:
    gain = min(_MOST_GAIN, math.sqrt(len(frames))) / len(frames)
    weights = [math.prod(chances) ** gain for chances in zip(*frames, strict=True)]
    return tuple(weight / sum(weights) for weight in weights)
