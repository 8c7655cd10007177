"""The sets on a table, how much of them is revealed, and the sentences that say it."""

from __future__ import annotations

from collections.abc import Sequence

from setvision.errors import SetvisionError
from setvision.game.cards import Card
from setvision.game.notation import name_of
from setvision.game.reasons import completing
from setvision.game.variants import STANDARD, Variant
from setvision.table.seen import SeenCard
from setvision.wording import listed, set_name

Group = tuple[SeenCard, ...]
"""A set's three cards, or an UltraSet's four, pair by pair."""

MAX_HINT = 3
"""Hint 0 gives the number of sets, and 1 to 3 that many cards of one. None reveals every set."""

_MOST_LISTED, _FIRST_FEW = 50, 10


def takes_among(cards: Sequence[SeenCard], variant: Variant = STANDARD) -> tuple[Group, ...]:
    """The good takes by the best readings, with those that rest on certain cards first."""
    found = (tuple(cards[index] for index in take) for take in variant.find([seen.card for seen in cards]))
    return tuple(sorted(found, key=lambda group: not all(seen.certain for seen in group)))


def set_index(name: str, sets: Sequence[Group], variant: Variant = STANDARD) -> int:
    """The position of the set with this letter. Raises SetvisionError."""
    typed = str(name).strip().upper()
    index = next((index for index in range(len(sets)) if set_name(index) == typed), None)
    if index is None:
        there = {0: "None was found", 1: "There is only A"}.get(
            len(sets), f"They run from A to {set_name(len(sets) - 1)}"
        )
        raise SetvisionError(f'There is no {variant.noun} "{name}". {there}.')
    return index


def hinted(sets: Sequence[Group], hint: int | None) -> Group:
    """The cards that a hint gives away."""
    if hint is not None and hint not in range(MAX_HINT + 1):
        raise SetvisionError(f"A hint is 0, 1, 2 or 3, not {hint!r}.")
    return sets[0][: int(hint)] if sets and hint else ()


def revealed_ids(sets: Sequence[Group], hint: int | None) -> list[list[int]]:
    """The groups of ids that may be marked."""
    return [[seen.id for seen in group] for group in (sets if hint is None else [hinted(sets, hint)]) if group]


def answer_json(sets: Sequence[Group], hint: int | None) -> dict[str, object]:
    """`sets`, or with a hint `set_count` and `hint` in its place."""
    if hint is None:
        return {"sets": revealed_ids(sets, None)}
    return {"set_count": len(sets), "hint": [seen.id for seen in hinted(sets, hint)]}


def hint_lead(given: Group, variant: Variant = STANDARD) -> str:
    """As in "Cards 1 and 5 are in a set together", with no full stop."""
    ids = listed(seen.id for seen in given)
    if len(given) == 1:
        return f"Card {ids} is in {variant.a_noun}"
    return f"Cards {ids} are " + (variant.a_noun if len(given) == variant.take else f"in {variant.a_noun} together")


def link_of(group: Group, table: Sequence[SeenCard]) -> Card:
    """The card that completes both pairs of an UltraSet, in the edition that is on the table."""
    return completing(*(seen.card for seen in (*group, *table)))


def set_line(index: int, group: Group, red: str = "red", table: Sequence[SeenCard] = ()) -> str:
    """As in "A: 1 5? 9", or for an UltraSet "A: 1 5 + 2 9, linked by 2 red solid ovals"."""
    ids = [f"{seen.id}{'' if seen.certain else '?'}" for seen in group]
    if len(group) == 3:
        return f"{set_name(index)}: {' '.join(ids)}"
    link = name_of(link_of(group, table), red)
    return f"{set_name(index)}: {' '.join(ids[:2])} + {' '.join(ids[2:])}, linked by {link}"


def set_lines(sets: Sequence[Group], red: str, every: bool, table: Sequence[SeenCard] = ()) -> list[str]:
    """A line for each set, for a terminal. Of very many only the first are listed, unless `every` one is asked for."""
    shown = sets if every or len(sets) <= _MOST_LISTED else sets[:_FIRST_FEW]
    lines = [f"  {set_line(index, group, red, table)}" for index, group in enumerate(shown)]
    return lines + [f"  and {len(sets) - len(shown)} more. Add --all to list them."] * (len(shown) < len(sets))
