"""Rulings on cards that were seen. They stand only when every plausible reading agrees."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations, islice, product

from setvision.errors import CardError
from setvision.game.cards import FEATURES, Card, Shape, card_from_code, edition_of
from setvision.game.notation import Worded, parse_worded, plural, standard_words
from setvision.game.solver import completion, find_sets
from setvision.game.verdict import Verdict, rule, split_reason
from setvision.table.seen import Doubt, SeenCard, known_card, plausible_cards, reading_of
from setvision.wording import counted, listed

_MAX_READINGS_TRIED = 300
_CORRECT_IT = "correct the reading"


def judge(first: Card | SeenCard | str, second: Card | SeenCard | str, third: Card | SeenCard | str) -> Verdict:
    """Is this a set, and why. Cards may be typed, built, or seen by `find`.

    The verdict is "unsure" when a doubtful reading could change it. Raises CardError for a
    mistyped card or the same card twice.
    """
    three = [parse_worded(card) if isinstance(card, str) else card for card in (first, second, third)]
    if not any(isinstance(card, SeenCard) for card in three):
        return rule([card if isinstance(card, Worded) else standard_words(_plain(card)) for card in three], on_table=())
    return judge_seen(
        [card if isinstance(card, SeenCard) else known_card(-n, _plain(card)) for n, card in enumerate(three)]
    )


def _plain(card: Card | SeenCard | Worded) -> Card:
    return card if isinstance(card, Card) else card.card


def judge_seen(
    three: Sequence[SeenCard], table: Sequence[SeenCard] | None = None, otherwise: str = _CORRECT_IT
) -> Verdict:
    """Rule on three seen cards. `otherwise` ends a question: how to answer it without a new picture."""
    for first, second in combinations(three, 2):
        if first == second:
            raise CardError(f"Card {first.id} is there twice. Choose three different cards.")
        if first.card == second.card and first.certain and second.certain and first.corners and second.corners:
            asking = f"Cards {first.id} and {second.id} both read as {first.card}. Look at them, and {otherwise}."
            return Verdict("unsure", tuple(seen.card for seen in three), (), asking)
    cards = tuple(seen.card for seen in three)
    if all(seen.certain for seen in three):
        on_table = None if table is None else {card for seen in table for card in plausible_cards(seen)}
        return rule([standard_words(card) for card in cards], on_table)
    sums = [{sum(values) % 3 for values in product(*(reading_of(seen).options[f] for seen in three))} for f in range(4)]
    surely_broken = tuple(feature for feature, possible in zip(FEATURES, sums, strict=True) if 0 not in possible)
    if surely_broken:
        return Verdict("not-set", cards, surely_broken, _sure_part(three, surely_broken))
    doubtful = min((seen for seen in three if not seen.certain), key=lambda seen: seen.confidence)
    return Verdict("unsure", cards, (), _question(doubtful, _weakest_feature(doubtful), edition_of(cards), otherwise))


def _sure_part(three: Sequence[SeenCard], broken: Sequence[str]) -> str:
    """The reason for "not a set", leaving out every feature that is in doubt."""
    plain = [name for name in broken if all(len(reading_of(seen).options[FEATURES.index(name)]) == 1 for seen in three)]
    if not plain:
        return f"Not a set: two have the same {broken[0]} and one does not."
    return split_reason([standard_words(seen.card) for seen in three], plain)


def judge_no_set(table: Sequence[SeenCard], otherwise: str = _CORRECT_IT) -> Verdict:
    """Rule on the claim that the table holds no set, without showing one."""
    cards = tuple(seen.card for seen in table)
    if not table:
        return Verdict("unsure", (), (), "No cards were found. Get the whole table in the picture and try again.")
    if _surely_has_set(table):
        return Verdict("has-set", cards, (), f"There is a set among these {len(table)} cards. Keep looking.")
    possible = _possible_set(table)
    if possible is None:
        among = f"these {len(table)} cards" if len(table) > 1 else counted(1, "card")
        return Verdict("no-set", cards, (), f"No set among {among}.")
    seen, needed = min(
        ((seen, card) for seen, card in possible if not seen.certain), key=lambda pair: pair[0].confidence
    )
    differing = [feature for feature in range(4) if needed.code[feature] != seen.card.code[feature]]
    feature = _weakest_feature(seen, differing or range(4))
    return Verdict("unsure", cards, (), _question(seen, feature, edition_of(cards), otherwise))


def _surely_has_set(table: Sequence[SeenCard]) -> bool:
    if find_sets([seen.card for seen in table if seen.certain]):
        return True
    readings = list(islice(product(*map(plausible_cards, table)), _MAX_READINGS_TRIED + 1))
    return len(readings) <= _MAX_READINGS_TRIED and all(find_sets(reading) for reading in readings)


def _possible_set(table: Sequence[SeenCard]) -> list[tuple[SeenCard, Card]] | None:
    """Three cards that make a set under some plausible reading, each with that reading."""
    holders = defaultdict(list)
    for seen in table:
        for card in plausible_cards(seen):
            holders[card.code].append(seen)
    for first, second in combinations(holders, 2):
        codes = (first, second, completion(first, second))
        for three in product(*(holders.get(code, ()) for code in codes)):
            if len({seen.id for seen in three}) == 3:
                return [(seen, card_from_code(code)) for seen, code in zip(three, codes, strict=True)]
    return None


def _weakest_feature(seen: SeenCard, among: Collection[int] = range(4)) -> int:
    reading = reading_of(seen)
    return min(among, key=lambda feature: (len(reading.options[feature]) == 1, max(reading.odds[feature])))


def _question(seen: SeenCard, feature: int, angular: Shape, otherwise: str) -> str:
    """Ask about one feature of a doubtful card, and say how to settle it."""
    reading = reading_of(seen)
    doubt = reading.doubt or Doubt.UNCLEAR
    words = [standard_words(card_from_code((value,) * 4, angular)).words[feature] for value in reading.options[feature]]
    if FEATURES[feature] == "number":
        asking = f"Does card {seen.id} have {listed(sorted(words), 'or')} symbols?"
    elif FEATURES[feature] == "shape":
        asking = f"Does card {seen.id} have {listed(map(plural, words), 'or')}?"
    else:
        asking = f"Is card {seen.id} {listed(words, 'or')}?"
    return f"{asking} It {doubt.fault}. {doubt.remedy}, or {otherwise}."
