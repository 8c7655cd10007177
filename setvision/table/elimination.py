"""A deck has one of each card, so a doubtful one is none of those that lie elsewhere."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from setvision.game.cards import Card, edition_of
from setvision.table.seen import PLAUSIBLE, Doubt, SeenCard, plausible_cards, reading_of, with_reading

_LIKELY = 0.8  # A won card can come back, so the deck only confirms what the readers already think.
# With any other doubt, the card may be one that the readers have not thought of.
_ONLY_FAINT = (Doubt.GLARE, Doubt.SHADOW, Doubt.TINTED, Doubt.BRIGHT, Doubt.BLURRED, Doubt.UNCLEAR)


def settled_by_the_deck(cards: Sequence[SeenCard], is_won: Callable[[Card], bool]) -> tuple[SeenCard, ...]:
    """Each card is certain whose other readings are all won, or certain on the table. No best reading changes."""
    if all(seen.certain for seen in cards):
        return tuple(cards)
    lying, angular = {seen.card for seen in cards if seen.certain}, edition_of(seen.card for seen in cards)

    def is_settled(seen: SeenCard) -> bool:
        reading = reading_of(seen)
        chance = min(odds[value] for odds, value in zip(reading.odds, seen.card.code, strict=True))
        if reading.doubt not in _ONLY_FAINT or not _LIKELY <= chance < 1 - PLAUSIBLE:
            return False
        free = [card for card in plausible_cards(seen, angular) if card not in lying and not is_won(card)]
        return free == [seen.card] and sum(other.card == seen.card for other in cards) == 1

    return tuple(_certain(seen) if is_settled(seen) else seen for seen in cards)


def _certain(seen: SeenCard) -> SeenCard:
    only = tuple((value,) for value in seen.card.code)
    return with_reading(seen, replace(reading_of(seen), options=only, doubt=None))
