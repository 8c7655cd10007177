"""Practice: tables with sets to find, and pairs to complete. A set's kind is how many of its features differ."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random

from setvision.game.cards import FEATURES, Card, Code, Colour, Filling, Shape, card_from_code, full_deck
from setvision.game.notation import plural, standard_words
from setvision.game.solver import completion, find_sets
from setvision.table.naming import where_and_what
from setvision.table.seen import SeenCard
from setvision.wording import listed

PUZZLE_CARDS, PUZZLE_SETS = 12, 6  # Always as many, so that times can be compared.
PAIR_ROUNDS = 10

Weakness = int | str | None
"""The kind of set that a player overlooks, or the feature that they do."""

_PLAIN = Card(2, Colour.PURPLE, Filling.SOLID, Shape.OVAL).code
_LEANING = 0.6  # The share that is of the weak kind for sure. The rest keep a player from expecting it.


@dataclass(frozen=True)
class Pair:
    """One of `options` is `answer`. Each is as like the rest as that one is, so the options give nothing away."""

    cards: tuple[Card, Card]
    options: tuple[Card, ...]
    answer: Card


def differing(cards: Sequence[Card]) -> list[str]:
    """The features that differ in a set, or in the set that a pair belongs to."""
    return [name for name, one, other in zip(FEATURES, cards[0].code, cards[1].code, strict=True) if one != other]


def is_weak(cards: Sequence[Card], weakness: Weakness) -> bool:
    differ = differing(cards)
    return weakness is None or weakness == len(differ) or weakness in differ


def example_of(differ: Collection[str], spoilt: bool = False) -> list[Card]:
    """A set in which just these features differ. In a `spoilt` one, the last of them is two and one instead."""
    *_, last = differ

    def value(feature: str, usual: int, index: int) -> int:
        step = index // 2 if spoilt and feature == last else index
        return step if feature in differ else usual

    return [
        card_from_code(tuple(value(feature, usual, index) for feature, usual in zip(FEATURES, _PLAIN, strict=True)))
        for index in range(3)
    ]


def deal_puzzle(chance: Random, weakness: Weakness = None) -> list[Card]:
    """Twelve cards that hold six sets. At least half of those are of the weak kind."""
    while True:
        planted = [card for _ in range(PUZZLE_SETS // 2) for card in _deal_set(chance, weakness)]
        cards = list(dict.fromkeys([*planted, *chance.sample(full_deck(), PUZZLE_CARDS)]))[:PUZZLE_CARDS]
        chance.shuffle(cards)
        weak = [is_weak([cards[index] for index in trio], weakness) for trio in find_sets(cards)]
        if len(weak) == PUZZLE_SETS and 2 * sum(weak) >= PUZZLE_SETS:
            return cards


def deal_pairs(chance: Random, weakness: Weakness = None) -> list[Pair]:
    kinds = [weakness if turn < _LEANING * PAIR_ROUNDS else None for turn in range(PAIR_ROUNDS)]
    chance.shuffle(kinds)
    return [_with_options(chance, *_deal_set(chance, kind)) for kind in kinds]


def set_hints(trio: Sequence[SeenCard], table: Sequence[SeenCard], red: str) -> list[str]:
    """What to look for, then one card, then a second."""
    differ = differing([seen.card for seen in trio])
    same = [name for name in FEATURES if name not in differ]
    if not same:
        kind = "nothing is the same"
    elif len(differ) == 1:
        kind = f"only the {differ[0]} differs"
    else:
        kind = f"only the {listed(same)} {'is' if len(same) == 1 else 'are'} the same"
    first, second = (where_and_what(seen, table, red) for seen in trio[:2])
    return [
        f"Look for a set in which {kind}.",
        f"It holds this card. {_sentence(first)}",
        f"And this. {_sentence(second)}",
    ]


def pair_hints(pair: Pair, red: str) -> list[str]:
    """A sentence for each feature that works out the third card's."""
    words = [standard_words(card, red).words for card in (*pair.cards, pair.answer)]
    hints = []
    for name, (one, other, third) in zip(FEATURES, zip(*words, strict=True), strict=True):
        if name == "shape":
            one, other, third = map(plural, (one, other, third))
        verbs = ("have", "has") if name in ("number", "shape") else ("are", "is")
        if one == other:
            hints.append(f"{name.capitalize()}: both {verbs[0]} {one}, so the third {verbs[1]} {third} too.")
        else:
            hints.append(f"{name.capitalize()}: {one} and {other} differ, so the third {verbs[1]} {third}.")
    return hints


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _deal_set(chance: Random, weakness: Weakness) -> tuple[Card, Card, Card]:
    """With no weakness, every set in the deck is as likely as any other."""
    deck = full_deck()
    first = chance.choice(deck)
    second = chance.choice([card for card in deck if card != first and is_weak([first, card], weakness)])
    return first, second, card_from_code(completion(first.code, second.code))


def _with_options(chance: Random, first: Card, second: Card, answer: Card) -> Pair:
    """Eight options: every mix of a right and a wrong value in three of the features."""
    while True:
        options = list(map(card_from_code, product(*_right_and_wrong(chance, answer.code))))
        if first not in options and second not in options:
            chance.shuffle(options)
            return Pair((first, second), tuple(options), answer)


def _right_and_wrong(chance: Random, code: Code) -> list[tuple[int, ...]]:
    given = chance.randrange(len(code))
    return [
        (value,) if feature == given else (value, (value + chance.choice((1, 2))) % 3)
        for feature, value in enumerate(code)
    ]
