"""What makes a set: each feature, written as 0, 1 or 2, sums to a multiple of three."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from setvision.game.cards import FEATURES, Card, Code


def completion(first: Code, second: Code) -> Code:
    """The one card that makes a set with these two."""
    return (
        -(first[0] + second[0]) % 3,
        -(first[1] + second[1]) % 3,
        -(first[2] + second[2]) % 3,
        -(first[3] + second[3]) % 3,
    )


def broken_features(cards: Iterable[Card]) -> tuple[str, ...]:
    """The features that do not sum to zero. Among three cards, those that split two against one."""
    columns = zip(*(card.code for card in cards), strict=True)
    return tuple(feature for feature, values in zip(FEATURES, columns, strict=False) if sum(values) % 3)


def is_set(cards: Sequence[Card]) -> bool:
    return len(cards) == len(set(cards)) == 3 and not broken_features(cards)


def find_sets(cards: Sequence[Card]) -> list[tuple[int, int, int]]:
    """The positions of every set, in order. Copies of one card make no set."""
    positions = defaultdict(list)
    for position, card in enumerate(cards):
        positions[card.code].append(position)
    return [
        (i, j, k)
        for (i, first), (j, second) in combinations(enumerate(card.code for card in cards), 2)
        if first != second
        for k in positions.get(completion(first, second), ())
        if k > j
    ]


def find_ultrasets(cards: Sequence[Card]) -> list[tuple[int, int, int, int]]:
    """The positions of every two pairs that one card would complete, pair by pair and in order."""
    pairs = defaultdict(list)
    for (i, first), (j, second) in combinations(enumerate(card.code for card in cards), 2):
        if first != second:
            pairs[completion(first, second)].append((i, j))
    return sorted(
        (i, j, k, m)
        for linked in pairs.values()
        for (i, j), (k, m) in combinations(linked, 2)
        if cards[i] != cards[k] and cards[i] != cards[m]
    )
