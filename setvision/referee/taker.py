"""Who ends up with a take's cards. No one sign is sure, so each player gets one fitted score, in log odds."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, pairwise, product
from operator import mul
from statistics import fmean
from typing import NamedTuple

from setvision.geometry import Point, angle_between
from setvision.referee.crediting import SNATCHING_GRIP, Seats, grips_of, holders_of, is_leaning, seat_at, sharers
from setvision.tracking.state import Departure, Hand, Step, Visit


class Signs(NamedTuple):
    """What speaks for one player. Distances are in fractions of the picture."""

    lifted: float
    """About how many of the cards their hands gripped."""
    reached: float
    """The logarithm of their firmest grip."""
    laden: float
    """Above 0 where their hand went away with cards, and below where it went empty."""
    met: float
    """How far to their side the hands last met."""
    brought: float
    """How far towards them another's hand then went."""
    piled: float
    """How far out on their side the cards were read again."""


WEIGHTS = Signs(2, 0.2, 10.6, 9.4, 16.6, 21.5)
"""From `python -m benchmarks.fit_signs`."""
_SURE, _KEPT_A_CARD = 0.8, 0.12
_GRIPPING_SECONDS, _REACHING_SECONDS, _BRINGING_SECONDS = 0.6, 1, 2
_MIDDLE = (0.5, 0.5)
_A_STEP, _TOGETHER = 0.02, 0.23
_BEYOND_THE_LAYOUT = 0.2

Hands = Mapping[int, Hand]


def taker_of(departures: Sequence[Departure], seats: Seats, hands: Hands) -> str | None:
    """None unless it is clear. Only where several players snatched cards can one who lifted fewer end up with them."""
    holders = [holders_of(each, seats) for each in departures]
    if not any(holders):
        return None
    signs = signs_for(departures, seats, hands)
    odds = {name: math.exp(sum(map(mul, each, WEIGHTS))) for name, each in signs.items()}
    taker = max(odds, key=odds.__getitem__)
    lifted_most = signs[taker].lifted == max(each.lifted for each in signs.values())
    # One arm gives the same origin for every card, so a doubt about its seat does not shrink with their number.
    is_seen = sum(taker in each for each in holders) > (not signs[taker].piled)
    parties = sharers(departures, seats)
    keeps_a_card = any(signs[name].laden > _KEPT_A_CARD for name in parties - {taker})
    is_split = keeps_a_card and signs[taker].brought + signs[taker].piled < _A_STEP
    is_possible = (taker in parties or (lifted_most and is_seen)) and not is_split
    return taker if is_possible and odds[taker] >= _SURE * sum(odds.values()) else None


def signs_for(departures: Sequence[Departure], seats: Seats, hands: Hands) -> dict[str, Signs]:
    lifts = [grips_of(_lifts(each), seats) for each in departures]
    reaches, hands = _reaches(departures), involved(departures, hands)
    firmest, since = grips_of(reaches, seats), max(each.seen_at for each in departures)
    lifted = {name: sum(math.sqrt(grips[name]) for grips in lifts) for name in seats}
    met = last_meeting(sorted(seats, key=lifted.__getitem__)[-2:], since, seats, hands) or Step(since, _MIDDLE, None)
    ends = {
        visit.hand: visit.end for visit in sorted(reaches, key=lambda each: each.end) if visit.grip > SNATCHING_GRIP
    }
    piles = [each.read_again_at for each in departures if each.read_again_at]
    signs = {}
    for name, seat in seats.items():
        others = (hand for hand in ends.keys() & hands.keys() if seat_at(hands[hand].origin, seats) != name)
        signs[name] = Signs(
            lifted[name],
            math.log(firmest[name]),
            firmest[name] * (_load(met.time, seat, _paths(name, seats, hands)) - 0.5),
            firmest[name] * max(0, _side(met.at, seat)),
            firmest[name] * max((_approach(hands[hand].path, ends[hand], seat) for hand in others), default=0),
            max([0, *(_side(pile, seat) - _BEYOND_THE_LAYOUT for pile in piles)]),
        )
    return signs


def involved(departures: Sequence[Departure], hands: Hands) -> Hands:
    """The hands that gripped these cards or came in since. One that lay there all along has no part in it."""
    began = min(each.seen_at for each in departures) - _REACHING_SECONDS
    gripping = {visit.hand for visit in _reaches(departures) if visit.grip > SNATCHING_GRIP}
    return {key: hand for key, hand in hands.items() if key in gripping or (hand.path and hand.path[0].time > began)}


def last_meeting(parties: Iterable[str], since: float, seats: Seats, hands: Hands) -> Step | None:
    """When and where two of these players' hands were last together, as they are to hand a card over."""
    paths = [[step for path in _paths(name, seats, hands) for step in path if step.time > since] for name in parties]
    meetings = (
        Step(ours.time, ((ours.at[0] + theirs.at[0]) / 2, (ours.at[1] + theirs.at[1]) / 2), None)
        for one, other in combinations(paths, 2)
        for ours, theirs in product(one, other)
        if ours.time == theirs.time and math.dist(ours.at, theirs.at) < _TOGETHER
    )
    return max(meetings, key=lambda step: step.time, default=None)


def _lifts(departure: Departure) -> list[Visit]:
    visits = _visits_since(departure, departure.seen_at - _GRIPPING_SECONDS)
    return [visit for visit in visits if visit.start <= departure.time]


def _reaches(departures: Sequence[Departure]) -> list[Visit]:
    began = min(each.seen_at for each in departures) - _REACHING_SECONDS
    return [visit for each in departures for visit in _visits_since(each, began)]


def _visits_since(departure: Departure, time: float) -> list[Visit]:
    return [visit for visit in departure.visits if visit.end >= time and not is_leaning(visit, departure)]


def _paths(name: str, seats: Seats, hands: Hands) -> list[tuple[Step, ...]]:
    return [hand.path for hand in hands.values() if seat_at(hand.origin, seats) == name]


def _side(point: Point, seat: Point) -> float:
    return math.dist(point, _MIDDLE) * math.cos(angle_between(point, seat))


def _approach(path: Sequence[Step], since: float, seat: Point) -> float:
    distances = [math.dist(step.at, seat) for step in path if since <= step.time <= since + _BRINGING_SECONDS]
    return distances[0] - min(distances) if distances else 0


def _load(since: float, seat: Point, paths: Iterable[Sequence[Step]]) -> float:
    """From 0 to 1: how plainly a player's hand held cards on its way out. A dealer's holds them on its way in."""
    loads = sorted(
        (step.time, step.load)
        for path in paths
        for last, step in pairwise(path)
        if step.load is not None and step.time > since and math.dist(last.at, seat) - math.dist(step.at, seat) > _A_STEP
    )
    return fmean([0.5, *(load for _, load in loads[:3])])
