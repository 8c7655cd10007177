"""A ruling on three cards, with a reason that a child can follow."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

from setvision.errors import CardError
from setvision.game.cards import FEATURES, Card, card_from_code, card_json, edition_of
from setvision.game.notation import Worded, plural, standard_words
from setvision.game.solver import broken_features, completion
from setvision.wording import listed

_PAIR_NAMES = {(0, 1): "The first two", (0, 2): "The first and the last", (1, 2): "The last two"}


@dataclass(frozen=True)
class Verdict:
    """A ruling. `broken` names each feature that splits two against one."""

    verdict: Literal["set", "not-set", "no-set", "has-set", "unsure"]
    cards: tuple[Card, ...]
    broken: tuple[str, ...]
    reason: str

    def to_json(self) -> dict[str, Any]:
        """The object that `setvision check --json` prints."""
        cards = [card_json(card) for card in self.cards]
        return {"verdict": self.verdict, "cards": cards, "broken": list(self.broken), "reason": self.reason}


def rule(three: Sequence[Worded], on_table: Collection[Card] | None = None) -> Verdict:
    """Rule on three different cards, in their own words.

    After a near miss it names the card that was needed, unless that is `on_table`. With None, where
    the table could hold anything, it names no card.
    """
    cards = tuple(worded.card for worded in three)
    for first, second in combinations(three, 2):
        if first.card == second.card:
            raise CardError(f"The same card is there twice: {_describe(first.card, three)}. A deck has one of each.")
    broken = broken_features(cards)
    if not broken:
        return Verdict("set", cards, (), f"A set: {listed(_agreement(index, three) for index in range(4))}.")
    reason = split_reason(three, broken)
    if len(broken) == 1 and on_table is not None:
        reason += _needed_card(three, on_table)
    return Verdict("not-set", cards, broken, reason)


def split_reason(three: Sequence[Worded], broken: Sequence[str]) -> str:
    return f"Not a set: {'; '.join(_split(FEATURES.index(feature), three) for feature in broken)}."


def _predicate(feature: int, word: str, many: bool) -> str:
    if FEATURES[feature] == "number" and word not in ("single", "double", "triple"):
        return f"{'have' if many else 'has'} {word} symbol{'s' * (word not in ('1', 'one'))}"
    if FEATURES[feature] == "shape":
        return f"{'have' if many else 'has'} {plural(word)}"
    return f"{'are' if many else 'is'} {word}"


def _agreement(feature: int, three: Sequence[Worded]) -> str:
    if three[0].card.code[feature] == three[1].card.code[feature]:
        return f"all {_predicate(feature, three[0].words[feature], many=True)}"
    return f"the {FEATURES[feature]}s all differ ({', '.join(worded.words[feature] for worded in three)})"


def _split(feature: int, three: Sequence[Worded]) -> str:
    values = [worded.card.code[feature] for worded in three]
    odd, alike, _ = sorted(three, key=lambda worded: values.count(worded.card.code[feature]))
    two, one = _predicate(feature, alike.words[feature], many=True), _predicate(feature, odd.words[feature], many=False)
    return f"two {two} and one {one}"


def _needed_card(three: Sequence[Worded], on_table: Collection[Card]) -> str:
    angular = edition_of(worded.card for worded in three)
    for (i, j), pair in _PAIR_NAMES.items():
        needed = card_from_code(completion(three[i].card.code, three[j].card.code), angular)
        if needed not in on_table:
            return f" {pair} need {_describe(needed, three)}."
    return ""


def _describe(card: Card, vocabulary: Sequence[Worded]) -> str:
    choices = [*vocabulary, standard_words(card)]
    _, colour, filling, shape = (
        next(worded.words[feature] for worded in choices if worded.card.code[feature] == value)
        for feature, value in enumerate(card.code)
    )
    return f"{card.number} {colour} {filling} {plural(shape) if card.number > 1 else shape}"
