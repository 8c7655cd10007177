"""Ways to play: how many cards make a take, a deal and the deck."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from setvision.errors import SetvisionError
from setvision.game.cards import Card, Shape, full_deck
from setvision.game.solver import find_sets, find_ultrasets
from setvision.wording import listed

VariantName = Literal["set", "ultraset"]
VARIANT_NAMES: tuple[VariantName, ...] = get_args(VariantName)
QUICK_LAYOUT = 9


@dataclass(frozen=True)
class Variant:
    """`layout` cards lie on a full table. `fixed` is a feature and the value that the whole deck has, as in a code."""

    name: VariantName = "set"
    layout: int = 12
    fixed: tuple[int, int] | None = None
    last_card_down: bool = False

    @property
    def take(self) -> int:
        """The cards in a take, and in the deal that follows it."""
        return 4 if self.name == "ultraset" else 3

    @property
    def noun(self) -> str:
        return "UltraSet" if self.name == "ultraset" else "set"

    @property
    def a_noun(self) -> str:
        return "an UltraSet" if self.name == "ultraset" else "a set"

    @property
    def deck_size(self) -> int:
        return 27 if self.fixed else 81

    @property
    def sums_to_zero(self) -> bool:
        """Whether what is left after any good takes sums to zero, as the deck does."""
        return self.name == "set"

    def deck(self, angular: Shape = Shape.DIAMOND) -> list[Card]:
        return [card for card in full_deck(angular) if self.holds(card)]

    def holds(self, card: Card) -> bool:
        """Whether this card belongs in the deck."""
        return self.fixed is None or card.code[self.fixed[0]] == self.fixed[1]

    def is_full(self, cards: int) -> bool:
        """Whether a table of this many cards is one whose deal is complete."""
        return cards >= self.layout and (cards - self.layout) % self.take == 0

    def find(self, cards: Sequence[Card]) -> list[tuple[int, ...]]:
        """The positions of every good take. An UltraSet's come pair by pair."""
        return [*(find_ultrasets(cards) if self.name == "ultraset" else find_sets(cards))]

    def is_take(self, cards: Sequence[Card]) -> bool:
        return len(cards) == self.take and bool(self.find(cards))


STANDARD = Variant()


def variant_named(name: str) -> Variant:
    """The variant for a name as people type it. Raises SetvisionError."""
    typed = "".join(filter(str.isalnum, str(name).casefold()))
    for known in VARIANT_NAMES:
        if typed == known:
            return Variant(known)
    raise SetvisionError(f'The variant must be {listed(VARIANT_NAMES, "or")}, not "{name}".')
