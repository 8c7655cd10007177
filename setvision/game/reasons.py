"""Why a ruling is what it is, as data. `phrases` puts it into words."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from setvision.game.cards import FEATURES, Card, card_from_code, edition_of
from setvision.game.solver import broken_features, completion

PAIRINGS: tuple[tuple[int, ...], ...] = ((0, 1, 2, 3), (0, 2, 1, 3), (0, 3, 1, 2))
"""The ways to make two pairs of four positions."""


@dataclass(frozen=True)
class Pairing:
    """Four cards as two pairs. `order` is their positions, pair by pair, and `needs` the card that completes each."""

    order: tuple[int, ...]
    needs: tuple[Card, Card]

    @property
    def link(self) -> Card | None:
        """The card that completes both pairs, in an UltraSet."""
        return self.needs[0] if self.needs[0] == self.needs[1] else None

    @property
    def broken(self) -> tuple[str, ...]:
        first, second = self.needs
        return tuple(name for name, one, other in zip(FEATURES, first.code, second.code, strict=True) if one != other)


@dataclass(frozen=True)
class Question:
    """What a person must look at to settle a ruling: one feature of one card.

    `choices` are what the card could be, the best reading first. They differ in `feature` alone.
    `fault` ("is under glare") and `remedy` ("Tilt the camera") may be empty.
    """

    card_id: int
    feature: str
    choices: tuple[Card, ...]
    fault: str = ""
    remedy: str = ""


def completing(first: Card, second: Card, *others: Card) -> Card:
    """The card that makes a set with the first two, in the edition that any of the cards shows."""
    return card_from_code(completion(first.code, second.code), edition_of((first, second, *others)))


def paired(four: Sequence[Card], order: tuple[int, ...], table: Collection[Card] = ()) -> Pairing:
    a, b, c, d = (four[position] for position in order)
    return Pairing(order, (completing(a, b, *four, *table), completing(c, d, *four, *table)))


def best_pairing(four: Sequence[Card], table: Collection[Card] = ()) -> Pairing:
    """The pairing that makes an UltraSet, or else the one that comes nearest. `table` shows the deck's edition."""
    return min((paired(four, order, table) for order in PAIRINGS), key=lambda pairing: len(pairing.broken))


def broken_in(cards: Sequence[Card]) -> tuple[str, ...]:
    """The features that keep three cards from being a set, or four at their best from being an UltraSet."""
    return best_pairing(cards).broken if len(cards) == 4 else broken_features(cards)
