"""The game for programs: cards may be built or typed, and nothing here needs a picture."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Protocol

from setvision.errors import CardError
from setvision.game.cards import Card, full_deck
from setvision.game.notation import Worded, parse_worded, standard_words
from setvision.game.reasons import completing
from setvision.game.variants import variant_named


class HoldsCard(Protocol):
    """A seen card."""

    @property
    def card(self) -> Card: ...


AnyCard = Card | HoldsCard | str


def deck() -> list[Card]:
    """The 81 cards."""
    return full_deck()


def third(a: AnyCard, b: AnyCard) -> Card:
    """The card that makes a set with these two. Raises CardError if they are the same."""
    first, second = different_cards([a, b])
    return completing(first.card, second.card)


def sets(cards: Iterable[AnyCard], variant: str = "set") -> list[tuple[Card, ...]]:
    """Every set among the cards, or with "ultraset" every four, pair by pair. Raises CardError for a repeated card."""
    if isinstance(cards, str):
        raise CardError("Give a list of cards, not one string.")
    plain = [worded.card for worded in different_cards(cards)]
    return [tuple(plain[position] for position in found) for found in variant_named(variant).find(plain)]


def worded(card: AnyCard, red: str = "red") -> Worded:
    """A typed card in its own words, and any other in the standard ones."""
    if isinstance(card, str):
        return parse_worded(card)
    plain = getattr(card, "card", card)
    if not isinstance(plain, Card):
        raise CardError(f"Expected a card or its words, not {type(card).__name__}.")
    return standard_words(plain, red)


def different_cards(cards: Iterable[AnyCard]) -> list[Worded]:
    found: dict[Card, Worded] = {}
    for one in map(worded, cards):
        if one.card in found:
            raise CardError(f"The same card is there twice: {found[one.card]}. A deck has one of each.")
        found[one.card] = one
    return list(found.values())


def typed_red(cards: Sequence[Worded]) -> str:
    """The word for red ink among typed cards."""
    return "orange" if any("orange" in one.words for one in cards) else "red"
