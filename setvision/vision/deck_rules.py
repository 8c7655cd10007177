"""What a deck allows: one edition on a table, and no card twice. These only break near ties."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from setvision.game.cards import Card, Shape, card_from_code, edition_of
from setvision.table.seen import PLAUSIBLE, Doubt, SeenCard, closest_call, plausible_cards, reading_of, with_reading
from setvision.vision.combine import BARRED_CONFIDENCE, Combined

_NEAR_TIE = 0.25  # The second reading's chance, over the first's.
_CLEAR = 0.999
_LIKELY_MISREAD = BARRED_CONFIDENCE + 0.01  # A twin this doubtful accounts for the pair, so the other stays certain.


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
    copies = Counter(seen.card for seen in cards)
    explained = {seen.card for seen in cards if seen.confidence < _LIKELY_MISREAD}
    for index in sorted(range(len(cards)), key=lambda index: cards[index].confidence):
        seen = cards[index]
        if copies[seen.card] < 2 or seen.confidence >= _CLEAR:
            continue
        free = [card for card in plausible_cards(seen, edition) if not copies[card]]
        other = max(free, key=lambda card: _chance(seen, card), default=None)
        if other and _chance(seen, other) >= _NEAR_TIE * _chance(seen, seen.card):
            copies.subtract([seen.card])
            copies.update([other])
            cards[index] = replace(seen, card=other, confidence=min(seen.confidence, _chance(seen, other)))
        elif seen.certain and seen.card not in explained:
            cards[index] = _doubted(seen)
    return cards


def _chance(seen: SeenCard, card: Card) -> float:
    return math.prod(odds[value] for odds, value in zip(reading_of(seen).odds, card.code, strict=True))


def _doubted(seen: SeenCard) -> SeenCard:
    reading = reading_of(seen)
    weakest, two_best = closest_call(reading.odds)
    options = tuple(two_best if feature == weakest else values for feature, values in enumerate(reading.options))
    return with_reading(seen, replace(reading, options=options, doubt=Doubt.TWICE))
