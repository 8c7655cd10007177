"""Which of the cards that have left the table went together. Grabs overlap, so this waits, and may not know."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from setvision.game.solver import is_set
from setvision.geometry import Point
from setvision.table.seen import SeenCard
from setvision.tracking.state import SAME_ARM

STRAY_SECONDS = 6
"""A card gone this long before the next one was not part of its take, unless they make a set."""

_APART_SECONDS = 0.5
_ONE_GRAB_SECONDS = 2.5
_MOMENT_SECONDS, _PAUSE_SECONDS, _PATIENCE_SECONDS = 0.25, 1.0, 3.0
_SWEEPING_HIDES = 5


@dataclass(frozen=True)
class Left:
    """A card that is off the table, with no ruling yet."""

    seen: SeenCard
    time: float
    origin: Point | None
    muddled: bool = False
    """It left among cards that could not be grouped, so what remains of them is no clear take either."""


@dataclass(frozen=True)
class Grab:
    cards: tuple[Left, ...]
    clear: bool
    """False where these three are only a best grouping."""


def recent(left: Sequence[Left], now: float) -> list[Left]:
    """The cards that left in one unbroken run up to now, oldest first."""
    run: list[Left] = []
    for each in sorted(left, key=lambda each: -each.time):
        if (run[-1].time if run else now) - each.time > STRAY_SECONDS:
            break
        run.append(each)
    return run[::-1]


def next_grab(left: Sequence[Left], now: float, hidden: int) -> Grab | None:
    """The next three cards to rule on, if it is time. `hidden` cards may yet turn out to be gone."""
    if len(left) < 3:
        return None
    quiet = now - max(each.time for each in left)
    if len(muddled := [each for each in left if each.muddled]) >= 3:
        return Grab(tuple(muddled[:3]), False)
    run = recent(left, now - quiet)
    sets = [three for three in combinations(left, 3) if _is_set(three)]
    for three in sets:
        if _set_stands(three, run, sets, quiet, hidden):
            return Grab(three, True)
    for three in combinations(run, 3):
        overlaps_a_set = any(other != three and set(other) & set(three) and not _two_arms(other) for other in sets)
        if three not in sets and not overlaps_a_set and _other_take_stands(three, run, quiet, hidden):
            return Grab(three, True)
    if len(run) >= 3 and quiet >= (STRAY_SECONDS - 1 if hidden else _PATIENCE_SECONDS):
        return Grab(next((three for three in sets if set(three) <= set(run)), tuple(run[:3])), False)
    return None


def _set_stands(
    three: Sequence[Left], run: Sequence[Left], sets: Sequence[Sequence[Left]], quiet: float, hidden: int
) -> bool:
    others = [each for each in run if each not in three]
    calm = not hidden or quiet >= _PAUSE_SECONDS
    if _two_arms(three):
        return not others and not hidden and quiet >= _APART_SECONDS
    if _separate(three, others):
        return calm or (_one_arm(three) and hidden < _SWEEPING_HIDES)
    if len(others) == 3 and _is_set(others):
        return True
    return len(others) == 1 and len(sets) == 1 and not hidden and quiet >= _PAUSE_SECONDS


def _other_take_stands(three: Sequence[Left], run: Sequence[Left], quiet: float, hidden: int) -> bool:
    """A wrong take costs its player, and any three cards could be one, so this asks for more."""
    others = [each for each in run if each not in three]
    if _two_arms(three) or not _separate(three, others) or quiet < _MOMENT_SECONDS:
        return False
    span = three[-1].time - three[0].time
    if _one_arm(three) and span < _ONE_GRAB_SECONDS:
        return hidden < _SWEEPING_HIDES or quiet >= _PAUSE_SECONDS
    if span < _APART_SECONDS:
        return not hidden or quiet >= _PATIENCE_SECONDS
    # Two players may be picking their cards up one by one, so the slower it goes the longer this waits.
    return len(others) % 3 == 0 and not hidden and quiet >= min(max(span, _PAUSE_SECONDS), _ONE_GRAB_SECONDS)


def _is_set(three: Sequence[Left]) -> bool:
    return all(each.seen.certain for each in three) and is_set([each.seen.card for each in three])


def _two_arms(cards: Sequence[Left]) -> bool:
    origins = [each.origin for each in cards if each.origin]
    return any(math.dist(first, second) > SAME_ARM for first, second in combinations(origins, 2))


def _one_arm(cards: Sequence[Left]) -> bool:
    return all(each.origin for each in cards) and not _two_arms(cards)


def _separate(three: Sequence[Left], others: Sequence[Left]) -> bool:
    """Whether every other card left at another time, or by another arm."""
    first, last = min(each.time for each in three), max(each.time for each in three)
    apart = max(_APART_SECONDS, 0.8 * (last - first))
    return all(
        not first - apart < other.time < last + apart or (_one_arm(three) and _two_arms([*three, other]))
        for other in others
    )
