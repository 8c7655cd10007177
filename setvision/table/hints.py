"""How much of the answer is revealed, and the sentence that says it."""

from __future__ import annotations

from collections.abc import Sequence

from setvision.errors import SetvisionError
from setvision.table.claims import judge_no_set
from setvision.table.seen import SeenCard, Trio
from setvision.wording import counted, listed

MAX_HINT = 3
"""Hint 0 gives the number of sets, and 1 to 3 that many cards of one. None reveals every set."""


def _hinted_ids(sets: Sequence[Trio], hint: int) -> list[int]:
    if hint not in range(MAX_HINT + 1):
        raise SetvisionError(f"A hint is 0, 1, 2 or 3, not {hint!r}.")
    return [seen.id for seen in sets[0][:hint]] if sets else []


def revealed_ids(sets: Sequence[Trio], hint: int | None) -> list[list[int]]:
    """The groups of ids that may be marked."""
    if hint is None:
        return [[seen.id for seen in trio] for trio in sets]
    return [ids] if (ids := _hinted_ids(sets, hint)) else []


def answer_json(sets: Sequence[Trio], hint: int | None) -> dict[str, object]:
    """`sets`, or with a hint `set_count` and `hint` in its place."""
    if hint is None:
        return {"sets": revealed_ids(sets, None)}
    return {"set_count": len(sets), "hint": _hinted_ids(sets, hint)}


def summary(cards: Sequence[SeenCard], sets: Sequence[Trio], hint: int | None) -> str:
    """How many sets there are, as firmly as the readings allow, and the hint."""
    if not cards:
        return "No cards found."
    ruling = judge_no_set(cards)
    if not sets:
        return ruling.reason if ruling.verdict == "no-set" else "No set seen, but a doubtful card could make one."
    found = f"{counted(len(sets), 'set')} among these {len(cards)} cards"
    if not all(seen.certain for trio in sets for seen in trio):
        found += ", if the doubtful cards are read right"
    ids = _hinted_ids(sets, hint) if hint is not None else []
    if not ids:
        return f"{found}."
    return f"{found}. " + {1: "Card {} is in a set.", 2: "Cards {} are in a set together.", 3: "Cards {} are a set."}[
        len(ids)
    ].format(listed(ids))
