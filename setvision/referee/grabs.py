"""Which of the cards that have left the table went together.

Each way to divide them into takes and strays gets a score, in log odds. A take is ruled on when the ways that hold
it far outweigh the rest. Strays score less as time passes, so a doubtful take waits by itself.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise
from statistics import fmean

from setvision.game.variants import Variant
from setvision.geometry import Point
from setvision.referee.crediting import holders_of, likeliest_lift, seat_at, sharers, taker_odds
from setvision.referee.taker import involved, last_meeting
from setvision.table.seen import SeenCard
from setvision.tracking.state import FIRM_GRIP, Departure, TableState

STRAY_SECONDS = 6
"""A card gone this long before the next one was not part of its take, unless they make a good one."""

_GOOD_TAKE, _WRONG_TAKE = 0.25, -1.0  # A good take also gains by how seldom cards are one by chance.
_LULL_COST = 0.8  # For each second between one card and the next.
_STALING, _STALEST = 1.5, -2.5  # A stray's cost for each quiet second, and its lowest score.
_CLEAR_LEAD = 0.98
_PATIENCE_SECONDS = 3
_HANDING_OVER_SECONDS, _PARTING_SECONDS = 1.6, 0.6
_MOST_CARDS = 9
_ANY_SEATS = {str(seat): seat for seat in ((0.5, 1.0), (0.0, 0.5), (0.5, 0.0), (1.0, 0.5))}


@dataclass(frozen=True, eq=False)
class Left:
    """A card that is off the table, with no ruling yet."""

    seen: SeenCard
    departure: Departure
    noticed: float
    muddled: bool = False
    """It left among cards that could not be grouped, so what remains of them is no clear take either."""


Group = tuple[Left, ...]


@dataclass(frozen=True)
class Grab:
    cards: Group
    clear: bool
    """False where these are only a best grouping."""


def recent(left: Sequence[Left], now: float) -> list[Left]:
    """The cards that left in one unbroken run up to now, oldest first."""
    run: list[Left] = []
    for each in sorted(left, key=lambda each: each.noticed)[::-1]:
        if (run[-1].noticed if run else now) - each.noticed > STRAY_SECONDS:
            break
        run.append(each)
    return run[::-1]


def next_grab(left: Sequence[Left], state: TableState, seats: Mapping[str, Point], variant: Variant) -> Grab | None:
    """The next cards to rule on, if it is time. `left` is in the order of leaving."""
    if len(muddled := [each for each in left if each.muddled]) >= variant.take:
        return Grab(tuple(muddled[: variant.take]), False)
    if len(left) < variant.take:
        return None
    quiet = state.time - max(each.noticed for each in left)
    run, seats = recent(left, state.time - quiet), seats if len(seats) > 1 else _ANY_SEATS
    chances = _chances(tuple(left[-_MOST_CARDS:]), _stray_score(quiet, state), seats, variant)
    for group, chance in chances.items():
        is_good = _is_good(group, variant)
        is_clear = chance >= _CLEAR_LEAD and not _may_be_mixed(group, is_good, run, quiet, seats)
        if is_clear and (is_good or _is_carried_off(group, quiet, state)):
            return None if _is_fought_over(group, quiet, state, seats) else Grab(group, True)
    is_busy = state.hidden or any(hand.over_area for hand in state.hands.values())
    if len(run) >= variant.take and quiet >= _PATIENCE_SECONDS + 2 * bool(is_busy):
        likeliest = sorted((group for group in chances if set(group) <= set(run)), key=lambda group: -chances[group])
        return Grab(likeliest[0] if likeliest else tuple(run[: variant.take]), False)
    return None


def _chances(left: Group, stray: float, seats: Mapping[str, Point], variant: Variant) -> dict[Group, float]:
    """For each group of cards, the share of all the divisions' weight that has it as a take."""
    odds = {each: taker_odds(each.departure, seats) for each in left}
    weights = {group: _weight(group, odds.__getitem__, variant) for group in combinations(left, variant.take)}

    def without(cards: Group, group: Group) -> Group:
        return tuple(each for each in cards if each not in group)

    @cache
    def total(cards: Group) -> float:
        if not cards:
            return 1
        takes = ((cards[0], *others) for others in combinations(cards[1:], variant.take - 1))
        return math.exp(stray) * total(cards[1:]) + sum(weights[take] * total(without(cards, take)) for take in takes)

    return {group: weight * total(without(left, group)) / total(left) for group, weight in weights.items()}


def _weight(group: Group, odds: Callable[[Left], Mapping[str, float]], variant: Variant) -> float:
    lulls, is_good = _lulls(group), _is_good(group, variant)
    if max(lulls) > STRAY_SECONDS and not is_good:
        return 0
    one_taker = fmean(math.prod(odds(each)[name] for each in group) for name in odds(group[0]))
    score = (_GOOD_TAKE - math.log(_chance_of_good(variant)) if is_good else _WRONG_TAKE) - _LULL_COST * min(
        sum(lulls), STRAY_SECONDS
    )
    return one_taker * math.exp(score)


def _stray_score(quiet: float, state: TableState) -> float:
    """A stray may be part of a take that is still going on, above all while cards are hidden."""
    return max(_STALEST, bool(state.hidden) / 2 - _STALING * quiet)


def _chance_of_good(variant: Variant) -> float:
    """One card of the deck completes a set, and one for each of the three ways to pair them completes an UltraSet."""
    return (1 if variant.sums_to_zero else 3) / (variant.deck_size - 2)


def _may_be_mixed(group: Group, is_good: bool, run: Sequence[Left], quiet: float, seats: Mapping[str, Point]) -> bool:
    """Whether these could be parts of two takes, which may not be over. One seat's hands on them all rule that out."""
    holders = [holders_of(each.departure, seats) for each in group]
    if is_good and holders.count(set()) == 1:  # Frames get lost, and a stranger's card would seldom make a good take.
        holders.remove(set())
    if set.intersection(*holders):
        return False
    if len(run) > len(group) and not set(seats).intersection(*filter(None, holders)):
        return not is_good or quiet < _HANDING_OVER_SECONDS
    return quiet < min(1.2 * max(_lulls(group)), _PATIENCE_SECONDS - 1)


def _lulls(group: Group) -> list[float]:
    return [later.departure.time - earlier.departure.time for earlier, later in pairwise(group)]


def _is_good(group: Group, variant: Variant) -> bool:
    return variant.is_take([each.seen.card for each in group])


def _is_carried_off(group: Group, quiet: float, state: TableState) -> bool:
    """Any cards could be a wrong take, so the hand must first have had its chance to lay them down again."""
    lifts = (visit for each in group if (visit := likeliest_lift(each.departure)) and visit.grip > FIRM_GRIP)
    is_near = any(visit.hand in state.hands and state.hands[visit.hand].over_area for visit in lifts)
    may_be_covered = not all(each.departure.witnessed for each in group)  # As by a card that was dropped on it.
    return quiet >= _PATIENCE_SECONDS or not (is_near or may_be_covered or (state.changing and quiet < 1))


def _is_fought_over(group: Group, quiet: float, state: TableState, seats: Mapping[str, Point]) -> bool:
    """Whether two players' hands hold these cards between them, and have yet to part and go."""
    departures = [each.departure for each in group]
    if quiet >= _PATIENCE_SECONDS or not (parties := sharers(departures, seats)):
        return False
    hands = involved(departures, state.hands)
    if not any(hand.in_view and seat_at(hand.origin, seats) in parties for hand in hands.values()):
        return False
    lifted_at = max(min(each.time, each.seen_at + _HANDING_OVER_SECONDS / 2) for each in departures)
    met = last_meeting(parties, state.time - _PARTING_SECONDS, seats, hands)
    return met is not None or state.time - lifted_at < _HANDING_OVER_SECONDS
