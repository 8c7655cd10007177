"""What a deck allows: one edition on a table, and no card twice. These only choose among plausible readings."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from setvision.game.cards import Card, Shape, card_from_code, edition_of
from setvision.table.seen import PLAUSIBLE, Doubt, SeenCard, doubted_as_twin, plausible_cards, reading_of
from setvision.vision.certainty.combine import Combined

_CLEAR = 0.998  # Twins that are both as clear as this come from two decks.
_FAR_LIKELIER = 0.95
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
        odds = {index: cards[index].confidence / max(1 - cards[index].confidence, 1e-9) for index in twins}
        for index in twins:  # At most one is right, so one stays certain only if it is far likelier than the others.
            seen = cards[index]
            if seen.certain and _chance(seen, card) < _CLEAR and odds[index] < _FAR_LIKELIER * sum(odds.values()):
                cards[index] = doubted_as_twin(seen)
        if ways_out:
            chance, index, other = max(ways_out, key=lambda way: way[0])
            cards[index] = replace(cards[index], card=other, confidence=max(chance, _SETTLED_BY_THE_DECK))
    return cards


def _chance(seen: SeenCard, card: Card) -> float:
    return math.prod(odds[value] for odds, value in zip(reading_of(seen).odds, card.code, strict=True))
