"""Rulings on cards that were seen. They stand only when every plausible reading agrees."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, islice, product
from operator import mul

from setvision.errors import CardError
from setvision.game import phrases
from setvision.game.cards import FEATURES, Card, Code, Shape, card_from_code, edition_of
from setvision.game.notation import name_of, standard_words
from setvision.game.reasons import PAIRINGS, Question, best_pairing
from setvision.game.solver import completion
from setvision.game.typed import typed_red, worded
from setvision.game.variants import STANDARD, Variant, variant_named
from setvision.game.verdict import Verdict, check_size, rule
from setvision.table.naming import red_name
from setvision.table.seen import Doubt, SeenCard, known_card, plausible_cards, reading_of
from setvision.wording import counted

_MAX_READINGS_TRIED = 300
CORRECT_IT = "correct the reading"


def judge(
    first: Card | SeenCard | str,
    second: Card | SeenCard | str,
    third: Card | SeenCard | str,
    fourth: Card | SeenCard | str | None = None,
    *,
    variant: str | None = None,
) -> Verdict:
    """Is this a set, or with four cards an UltraSet, and why. Cards may be typed, built, or seen by `find`.

    The verdict is "unsure" when a doubtful reading could change it. Raises CardError for a
    mistyped card or the same card twice.
    """
    given = [first, second, third] if fourth is None else [first, second, third, fourth]
    played = variant_named(variant or ("set" if fourth is None else "ultraset"))
    take = [worded(card) for card in given]
    if not any(isinstance(card, SeenCard) for card in given):
        return rule(take, (), played, typed_red(take))
    seen = [card if isinstance(card, SeenCard) else known_card(-n, take[n].card) for n, card in enumerate(given)]
    return judge_seen(seen, variant=played, red=red_name(seen) or typed_red(take))


def judge_seen(
    take: Sequence[SeenCard],
    table: Sequence[SeenCard] | None = None,
    otherwise: str = CORRECT_IT,
    variant: Variant = STANDARD,
    red: str = "red",
) -> Verdict:
    """Rule on a take of seen cards. `otherwise` ends a question: how to answer it without a new picture."""
    check_size(len(take), variant)
    cards = tuple(seen.card for seen in take)
    for first, second in combinations(take, 2):
        if first == second:
            raise CardError(f"Card {first.id} is there twice. Choose {variant.take} different cards.")
        if first.card == second.card and first.certain and second.certain and first.corners and second.corners:
            twins = f"Cards {first.id} and {second.id} both read as {name_of(first.card, red)}."
            return Verdict("unsure", cards, (), f"{twins} Find the misread one, and {otherwise}.")
    words = [standard_words(card, red) for card in cards]
    others = [seen.card for seen in table or ()]
    question = weakest_question(take, others)
    if question is None:
        on_table = None if table is None else {card for seen in table for card in plausible_cards(seen)}
        return rule(words, on_table, variant, red)
    broken = _surely_broken(take)
    if not broken:
        return Verdict("unsure", cards, (), phrases.asking_in_full(question, otherwise, red), question)
    plain = [name for name in broken if name not in doubted_features(take)]
    why = phrases.why_bad(words, plain, red, others) if plain else phrases.why_bad_anyhow(broken[0], variant)
    return Verdict("not-set", cards, broken, phrases.refusal(why, variant))


def doubted_features(cards: Sequence[SeenCard]) -> list[str]:
    """The features that have more than one plausible value on any of these cards."""
    return [
        name for index, name in enumerate(FEATURES) if any(len(reading_of(seen).options[index]) > 1 for seen in cards)
    ]


def _surely_broken(take: Sequence[SeenCard]) -> tuple[str, ...]:
    """The features that fail under every reading. Empty if some reading could make a good take."""

    def failing(order: Sequence[int], signs: Sequence[int]) -> tuple[str, ...]:
        options = [reading_of(take[position]).options for position in order]
        return tuple(
            name
            for name, columns in zip(FEATURES, zip(*options, strict=True), strict=True)
            if all(sum(map(mul, signs, values)) % 3 for values in product(*columns))
        )

    if len(take) == 3:
        return failing(range(3), (1, 1, 1))
    by_pairing = {order: failing(order, (1, 1, -1, -1)) for order in PAIRINGS}
    return by_pairing[best_pairing([seen.card for seen in take]).order] if all(by_pairing.values()) else ()


def judge_no_set(
    table: Sequence[SeenCard],
    otherwise: str = CORRECT_IT,
    variant: Variant = STANDARD,
    red: str = "red",
    unread: int = 0,
) -> Verdict:
    """Rule on the claim that the table holds no set, without showing one.

    `unread` counts the places where a card may lie that is not in `table`.
    """
    cards = tuple(seen.card for seen in table)
    if not table:
        return Verdict("unsure", (), (), "No cards were found. Get the whole table in the picture and try again.")
    among = f"these {len(table)} cards" if len(table) > 1 else counted(1, "card")
    if _surely_has_take(table, variant):
        return Verdict("has-set", cards, (), f"There is {variant.a_noun} among {among}. Keep looking.")
    if possible := next(_possible_takes(table, variant), None):
        seen, needed = min((pair for pair in possible if not pair[0].certain), key=lambda pair: pair[0].confidence)
        differing = [feature for feature in range(4) if needed[feature] != seen.card.code[feature]]
        question = _question(seen, edition_of(cards), differing or range(4))
        return Verdict("unsure", cards, (), phrases.asking_in_full(question, otherwise, red), question)
    if unread:
        missed = f"but {counted(unread, 'place')} could hold a card that I cannot read"
        reason = f"No {variant.noun} among {among}, {missed}. Look there, and {otherwise}."
        return Verdict("unsure", cards, (), reason)
    return Verdict("no-set", cards, (), f"No {variant.noun} among {among}.")


def _surely_has_take(table: Sequence[SeenCard], variant: Variant) -> bool:
    if next(_possible_takes([seen for seen in table if seen.certain], variant), None):
        return True
    readings = list(islice(product(*map(plausible_cards, table)), _MAX_READINGS_TRIED + 1))
    return len(readings) <= _MAX_READINGS_TRIED and all(variant.find(reading) for reading in readings)


def _possible_takes(table: Sequence[SeenCard], variant: Variant) -> Iterator[list[tuple[SeenCard, Code]]]:
    """Cards that make a good take under some plausible reading, each with that reading."""
    holders = defaultdict(list)
    for seen in table:
        for card in plausible_cards(seen):
            holders[card.code].append(seen)
    linked: dict[Code, list[tuple[Code, ...]]] = defaultdict(list)
    for pair in combinations(holders, 2):
        link = completion(*pair)
        for rest in [(link,)] if variant.take == 3 else linked[link]:
            for take in product(*(holders.get(code, ()) for code in pair + rest)):
                if len({seen.id for seen in take}) == variant.take:
                    yield list(zip(take, pair + rest, strict=True))
        linked[link].append(pair)


def weakest_question(cards: Sequence[SeenCard], table: Collection[Card] = ()) -> Question | None:
    """The question about the least sure feature of the least sure card. None when all are certain."""
    doubtful = min((seen for seen in cards if not seen.certain), key=lambda seen: seen.confidence, default=None)
    return _question(doubtful, edition_of([*table, *(seen.card for seen in cards)]), range(4)) if doubtful else None


def _question(seen: SeenCard, angular: Shape, among: Collection[int]) -> Question:
    reading, code = reading_of(seen), seen.card.code
    feature = min(among, key=lambda feature: (len(reading.options[feature]) == 1, max(reading.odds[feature])))
    values = sorted(reading.options[feature], key=lambda value: value != code[feature])
    choices = tuple(card_from_code((*code[:feature], value, *code[feature + 1 :]), angular) for value in values)
    doubt = reading.doubt or Doubt.UNCLEAR
    return Question(seen.id, FEATURES[feature], choices, doubt.fault, doubt.remedy)
