"""Reasons and questions in words that a child can follow. Nothing else words them, and nothing parses them.

A `table` parameter holds other cards of the deck, which show whether a card that is needed has diamonds or rectangles.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from setvision.game.cards import FEATURES, Card
from setvision.game.notation import Worded, plural, standard_words
from setvision.game.reasons import Pairing, Question, best_pairing, broken_in, completing
from setvision.game.variants import Variant
from setvision.wording import listed

_PAIR_NAMES = {(0, 1): "The first two", (0, 2): "The first and the last", (1, 2): "The last two"}


@dataclass(frozen=True)
class FeatureRow:
    """One feature of a take. `words` are the cards' own, in the order given. `summary` is the phrase in short."""

    feature: str
    words: tuple[str, ...]
    holds: bool
    phrase: str
    summary: str


def rows_of(take: Sequence[Worded], red: str = "red", table: Collection[Card] = ()) -> tuple[FeatureRow, ...]:
    """The rows for three or four cards, in their own words."""
    cards = [worded.card for worded in take]
    broken = broken_in(cards)
    needs = [in_words_of(card, take, red) for card in best_pairing(cards, table).needs] if len(take) == 4 else None
    return tuple(
        FeatureRow(
            feature,
            tuple(worded.words[index] for worded in take),
            feature not in broken,
            *(_pairs_phrase(index, *needs) if needs else _three_phrase(index, take)),
        )
        for index, feature in enumerate(FEATURES)
    )


def why_good(take: Sequence[Worded], red: str = "red", table: Collection[Card] = ()) -> str:
    """Why these are a set or an UltraSet, with no capital and no full stop."""
    if len(take) == 3:
        return listed(row.phrase for row in rows_of(take, red))
    pairing = best_pairing([worded.card for worded in take], table)
    first, second = _pair_names(take, pairing)
    return f"the pair {first} and the pair {second} both need {in_words_of(pairing.needs[0], take, red)}"


def why_bad(take: Sequence[Worded], features: Collection[str], red: str = "red", table: Collection[Card] = ()) -> str:
    """How these features fail, with no capital and no full stop."""
    phrases = "; ".join(row.phrase for row in rows_of(take, red, table) if row.feature in features)
    if len(take) == 3:
        return phrases
    return f"no two pairs need the same card. At best, {phrases}"


def refusal(why: str, variant: Variant) -> str:
    """As in "Not a set: two are orange and one is purple."."""
    return f"Not {variant.a_noun}: {why}."


def why_bad_anyhow(feature: str, variant: Variant) -> str:
    """The reason when what fails is sure but the words for it are not."""
    if variant.take == 4:
        return "however they are paired, the two pairs need different cards"
    return f"two have the same {feature} and one does not"


def needed_card(three: Sequence[Worded], on_table: Collection[Card], red: str = "red") -> str:
    """A sentence to append that names a card which a pair lacks. It names none that is on the table."""
    cards = [worded.card for worded in three]
    for (i, j), pair in _PAIR_NAMES.items():
        if (needed := completing(cards[i], cards[j], *cards, *on_table)) not in on_table:
            return f" {pair} need {in_words_of(needed, three, red)}."
    return ""


def choice_words(question: Question, red: str = "red") -> list[str]:
    """A word for each of the question's choices."""
    return [standard_words(card, red).words[FEATURES.index(question.feature)] for card in question.choices]


def asking(question: Question, red: str = "red", subject: str = "") -> str:
    """As in "Is card 3 solid or patterned?". `subject` names the card where ids mean nothing."""
    words, subject = choice_words(question, red), subject or f"card {question.card_id}"
    if question.feature == "number":
        return f"Does {subject} have {listed(sorted(words), 'or')} symbol{'s' * (words != ['1'])}?"
    if question.feature == "shape":
        return f"Does {subject} have {listed(map(plural, words), 'or')}?"
    return f"Is {subject} {listed(words, 'or')}?"


def asking_in_full(question: Question, otherwise: str, red: str = "red") -> str:
    """The question, why it arises, and what settles it. `otherwise` needs no new picture."""
    fault = f" It {question.fault}." if question.fault else ""
    remedy = f"{question.remedy}, or {otherwise}" if question.remedy else otherwise[:1].upper() + otherwise[1:]
    return f"{asking(question, red)}{fault} {remedy}."


def in_words_of(card: Card, vocabulary: Sequence[Worded], red: str = "red") -> Worded:
    """The card in the words that were used for these others, where they share a value."""
    choices = [*vocabulary, standard_words(card, red)]
    words = (
        next(worded.words[feature] for worded in choices if worded.card.code[feature] == value)
        for feature, value in enumerate(card.code)
    )
    return Worded(card, tuple(words))


def _pair_names(four: Sequence[Worded], pairing: Pairing) -> tuple[str, str]:
    a, b, c, d = (four[position] for position in pairing.order)
    return f"({a} with {b})", f"({c} with {d})"


def _three_phrase(feature: int, three: Sequence[Worded]) -> tuple[str, str]:
    values = [worded.card.code[feature] for worded in three]
    if len(set(values)) == 1:
        return f"all {_predicate(feature, three[0], many=True)}", "all the same"
    if len(set(values)) == 3:
        words = ", ".join(worded.words[feature] for worded in three)
        return f"the {FEATURES[feature]}s all differ ({words})", "all different"
    odd, alike, _ = sorted(three, key=lambda worded: values.count(worded.card.code[feature]))
    phrase = f"two {_predicate(feature, alike, many=True)} and one {_predicate(feature, odd, many=False)}"
    return phrase, "two and one"


def _pairs_phrase(feature: int, first: Worded, second: Worded) -> tuple[str, str]:
    if first.card.code[feature] == second.card.code[feature]:
        return f"both pairs need {_thing(feature, first)}", "pairs agree"
    return f"one pair needs {_thing(feature, first)} and the other {_thing(feature, second)}", "pairs differ"


def _thing(feature: int, worded: Worded) -> str:
    """A feature's value as something that a card has or is: "2 symbols", "ovals", "green"."""
    word = worded.words[feature]
    if FEATURES[feature] == "number" and word not in ("single", "double", "triple"):
        return f"{word} symbol{'s' * (worded.card.number > 1)}"
    return plural(word) if FEATURES[feature] == "shape" else word


def _predicate(feature: int, worded: Worded, many: bool) -> str:
    thing = _thing(feature, worded)
    verbs = ("is", "are") if thing == worded.words[feature] else ("has", "have")
    return f"{verbs[many]} {thing}"
