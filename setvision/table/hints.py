"""The sets on a table, how much of them is revealed, and the sentences that say it."""

from __future__ import annotations

from collections.abc import Sequence

from setvision.errors import SetvisionError
from setvision.game.cards import Card
from setvision.game.notation import name_of
from setvision.game.reasons import completing
from setvision.game.variants import STANDARD, Variant
from setvision.geometry import Quad
from setvision.table.claims import judge_no_set
from setvision.table.naming import part_of_picture, where_and_what
from setvision.table.seen import SeenCard
from setvision.wording import counted, listed, set_name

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


def summary(
    cards: Sequence[SeenCard],
    sets: Sequence[Group],
    hint: int | None,
    variant: Variant = STANDARD,
    red: str = "red",
    unread: int = 0,
) -> str:
    """The headline, then where each hinted card lies and what it is."""
    said, given = headline(cards, sets, variant, unread), hinted(sets, hint)
    if not given:
        return said
    return f"{said} {hint_lead(given, variant)} ({'; '.join(where_and_what(seen, cards, red) for seen in given)})."


def headline(cards: Sequence[SeenCard], sets: Sequence[Group], variant: Variant = STANDARD, unread: int = 0) -> str:
    """How many sets there are, as firmly as the readings allow. `unread` counts cards that may have been missed."""
    if not cards:
        return "No cards found."
    missed = f"{unread} more {'card' if unread == 1 else 'cards'}"
    if not sets:
        ruling = judge_no_set(cards, variant=variant)
        if ruling and not unread:
            return ruling.reason
        return f"No {variant.noun} seen, but " + (
            f"there may be {missed} that I cannot read." if ruling else "a doubtful card could make one."
        )
    found = f"{counted(len(sets), variant.noun)} among these {len(cards)} cards"
    if not all(seen.certain for seen in sets[-1]):
        found += ", if the doubtful cards are read right"
    return f"{found}." + (f" There may be {missed} that I cannot read." if unread else "")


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


def unread_warnings(unread: Sequence[Quad], size_wh: tuple[int, int]) -> list[str]:
    """A sentence that says where cards may have been missed, or none."""
    if not unread:
        return []
    parts = listed(dict.fromkeys(f"the {part_of_picture(quad, size_wh)}" for quad in unread))
    return [
        f"There may be {counted(len(unread), 'card')} that I cannot read, at {parts} of the picture. "
        "Look there for glare or a covered card, and take the picture again."
    ]
