"""Warnings about the cards on a table, each with what to do."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from setvision.game.cards import Shape
from setvision.game.notation import name_of
from setvision.game.variants import STANDARD, Variant
from setvision.geometry import bounds
from setvision.table.naming import red_name
from setvision.table.seen import Doubt, SeenCard, reading_of
from setvision.wording import counted, listed

_SAID_ELSEWHERE = (Doubt.TWICE, Doubt.NO_COLOUR)


def table_warnings(
    cards: Sequence[SeenCard], size_wh: tuple[int, int], variant: Variant = STANDARD, red: str = "red", others: int = 0
) -> list[str]:
    """`others` counts the backs and the places that could not be read, which may be cards of the table too."""
    if not cards:
        return ["No cards found. Lay them face up in good light, and move the camera closer."]
    warnings = doubt_warnings(cards, size_wh, red)
    if {Shape.DIAMOND, Shape.RECTANGLE} <= {seen.shape for seen in cards}:
        warnings.append("There are both diamonds and rectangles. Check that two decks are not mixed.")
    if -len(cards) % variant.take > others:
        found, take = counted(len(cards), "card"), "three" if variant.take == 3 else "four"
        warnings.append(f"Found {found}, which is not a multiple of {take}. Check for a missed card.")
    return warnings


def doubt_warnings(cards: Sequence[SeenCard], size_wh: tuple[int, int], red: str | None = None) -> list[str]:
    """A sentence for each kind of doubt, and for each card that is there twice."""
    by_fault, by_card = defaultdict(list), defaultdict(list)
    for seen in cards:
        by_card[seen.card].append(seen.id)
        if (doubt := reading_of(seen).doubt) and doubt not in _SAID_ELSEWHERE:
            where = f" at the {_nearest_edge(seen, size_wh)}" if doubt is Doubt.CUT_OFF else ""
            by_fault[doubt.fault + where, doubt.remedy].append(seen.id)
    warnings = [f"{_subject(ids, fault)}. {remedy}." for (fault, remedy), ids in by_fault.items()]
    if all(reading_of(seen).doubt is not Doubt.NO_COLOUR for seen in cards):
        twice = ((name_of(card, red or red_name(cards) or "red"), ids) for card, ids in by_card.items() if len(ids) > 1)
        warnings += [f"Cards {listed(ids)} read as the same card twice ({card}). Check them." for card, ids in twice]
    return warnings


def _subject(ids: Sequence[int], fault: str) -> str:
    if len(ids) == 1:
        return f"Card {ids[0]} {fault}"
    return f"Cards {listed(ids)} {fault.replace('is ', 'are ', 1).replace('a SET card', 'SET cards')}"


def _nearest_edge(seen: SeenCard, size_wh: tuple[int, int]) -> str:
    left, top, right, bottom = bounds(seen.corners)
    room = {"left": left, "top": top, "right": size_wh[0] - right, "bottom": size_wh[1] - bottom}
    return min(room, key=lambda edge: room[edge])
