"""What a deck allows: one edition on a table, and no card twice. These only choose among plausible readings."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from setvision.game.cards import Card, Shape, card_from_code, edition_of
from setvision.table.seen import PLAUSIBLE, Doubt, SeenCard, closest_call, plausible_cards, reading_of, with_reading
from setvision.vision.certainty.combine import BARRED_CONFIDENCE, Combined

_CLEAR = 0.999
_SETTLED_BY_THE_DECK = 0.5  # The confidence in a second reading, once a twin rules out the first.
_HIDING = (Doubt.COVERED, Doubt.CUT_OFF, Doubt.NO_COLOUR)  # These leave too many readings open to choose one.


def apply_deck_rules(combined: Sequence[Combined]) -> list[SeenCard]:
    return _without_twins(_in_one_edition(combined))


def _in_one_edition(combined: Sequence[Combined]) -> list[SeenCard]:
    lean = sum(each.rectangle_odds - 0.5 for each in combined if _is_angular(each.seen.card))
    edition = Shape.RECTANGLE if lean > 0 else Shape.DIAMOND
    cards = []
    for each in combined:
        seen = each.seen
        if _is_angular(seen.card):
            chance = each.rectangle_odds if edition is Shape.RECTANGLE else 1 - each.rectangle_odds
            if chance >= PLAUSIBLE or not seen.certain:
                seen = replace(seen, card=card_from_code(seen.card.code, edition))
        cards.append(seen)
    return cards


def _is_angular(card: Card) -> bool:
    return card.shape in (Shape.DIAMOND, Shape.RECTANGLE)


def _without_twins(cards: list[SeenCard]) -> list[SeenCard]:
    edition = edition_of(seen.card for seen in cards)
    for card in [card for card, copies in Counter(seen.card for seen in cards).items() if copies > 1]:
        twins = [index for index, seen in enumerate(cards) if seen.card == card]
        taken = {seen.card for seen in cards}
        ways_out = [
            (_chance(cards[index], other), index, other)
            for index in twins
            if reading_of(cards[index]).doubt not in _HIDING
            for other in plausible_cards(cards[index], edition)
            if other not in taken
        ]
        if ways_out:
            chance, index, other = max(ways_out, key=lambda way: way[0])
            cards[index] = replace(cards[index], card=other, confidence=max(chance, _SETTLED_BY_THE_DECK))
        elif all(cards[index].confidence > BARRED_CONFIDENCE for index in twins):  # Else one accounts for the pair.
            for index in twins:
                if cards[index].certain and _chance(cards[index], card) < _CLEAR:
                    cards[index] = _doubted(cards[index])
    return cards


def _chance(seen: SeenCard, card: Card) -> float:
    return math.prod(odds[value] for odds, value in zip(reading_of(seen).odds, card.code, strict=True))


def _doubted(seen: SeenCard) -> SeenCard:
    reading = reading_of(seen)
    weakest, two_best = closest_call(reading.odds)
    options = tuple(two_best if feature == weakest else values for feature, values in enumerate(reading.options))
    return with_reading(seen, replace(reading, options=options, doubt=Doubt.TWICE))
