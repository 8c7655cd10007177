"""Seen cards and table states, made without pictures."""

from dataclasses import replace

from setvision.game.cards import FEATURES
from setvision.table.seen import Doubt, known_card, reading_of, with_reading


def quad_at(column, row):
    x, y = 200 + 70 * column, 200 + 100 * row
    return (x - 28, y - 44), (x + 28, y - 44), (x + 28, y + 44), (x - 28, y + 44)


def laid_out(cards):
    return [known_card(index + 1, card, quad_at(index // 3, index % 3)) for index, card in enumerate(cards)]


def doubted(seen, feature, other, doubt=Doubt.GLARE, chance=0.6):
    """The card with one feature that could also have the value `other`."""
    index, reading = FEATURES.index(feature), reading_of(seen)
    odds, options = list(reading.odds), list(reading.options)
    odds[index] = tuple({seen.card.code[index]: chance, other: 1 - chance}.get(value, 0) for value in range(3))
    options[index] = (seen.card.code[index], other)
    return with_reading(
        replace(seen, confidence=chance), replace(reading, odds=tuple(odds), options=tuple(options), doubt=doubt)
    )
