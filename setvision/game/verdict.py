"""A ruling on a take or on a claim, with its reason."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, Literal

from setvision.errors import CardError
from setvision.game import phrases
from setvision.game.cards import Card, card_json
from setvision.game.notation import Worded, colour_name
from setvision.game.reasons import Question, best_pairing, broken_in
from setvision.game.variants import STANDARD, Variant
from setvision.wording import capitalised


@dataclass(frozen=True)
class Verdict:
    """A ruling. It is true only when the claim holds. `broken` names each feature that splits two against one."""

    verdict: Literal["set", "not-set", "no-set", "has-set", "unsure"]
    cards: tuple[Card, ...]
    broken: tuple[str, ...]
    reason: str
    _question: Question | None = field(default=None, repr=False, compare=False)
    _link: Card | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.verdict in ("set", "no-set")

    def to_json(self) -> dict[str, Any]:
        """The object that `setvision check --json` prints. An UltraSet adds its `pairs` and their `link`."""
        cards = [card_json(card) for card in self.cards]
        fields = {"verdict": self.verdict, "cards": cards, "broken": list(self.broken), "reason": self.reason}
        if self._link is None:
            return fields
        a, b, c, d = (cards[position] for position in best_pairing(self.cards).order)
        return {**fields, "pairs": [[a, b], [c, d]], "link": card_json(self._link)}


def named_json(card: Card, red: str) -> dict[str, int | str]:
    """The four features in their JSON values, and the word that people are shown for the colour."""
    return {**card_json(card), "colour_name": colour_name(card, red)}


def question_of(verdict: Verdict) -> Question | None:
    """What would settle an unsure verdict, where one look at one card can."""
    return verdict._question


def rule(
    take: Sequence[Worded], on_table: Collection[Card] | None = None, variant: Variant = STANDARD, red: str = "red"
) -> Verdict:
    """Rule on a take of different cards, in their own words.

    After a near miss it names the card that was needed, unless that is `on_table`. With None, where
    the table could hold anything, it names no card.
    """
    check_size(len(take), variant)
    for first, second in combinations(take, 2):
        if first.card == second.card:
            raise CardError(f"The same card is there twice: {first}. A deck has one of each.")
    cards = tuple(worded.card for worded in take)
    broken, table = broken_in(cards), on_table or ()
    if not broken:
        reason = f"{capitalised(variant.a_noun)}: {phrases.why_good(take, red, table)}."
        return Verdict("set", cards, (), reason, _link=best_pairing(cards, table).link if len(cards) == 4 else None)
    reason = phrases.refusal(phrases.why_bad(take, broken, red, table), variant)
    if len(broken) == 1 and len(take) == 3 and on_table is not None:
        reason += phrases.needed_card(take, on_table, red)
    return Verdict("not-set", cards, broken, reason)


def check_size(cards: int, variant: Variant) -> None:
    if cards != variant.take:
        raise CardError(f"{capitalised(variant.a_noun)} is {variant.take} cards, not {cards}.")
