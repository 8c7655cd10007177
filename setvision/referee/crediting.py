"""Whose hands took some cards. Two hands from one seat are one player."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, pairwise, product
from statistics import fmean

from setvision.geometry import Point, angle_between
from setvision.tracking.state import LEAST_GRIP, Departure, Hand, Step, Visit

_SNATCHING_GRIP = 0.4
_MIDDLE = (0.5, 0.5)
_LIFTING_SECONDS = 0.25  # A card can still be read for so long after its hand's last stop there.
_LEANING_SECONDS = 2.5
_FOR_A_SIDE, _FOR_A_LOAD, _CLEAR_VOTES = 7, 5, 0.85  # Each card that a player lifted is one vote.
_A_STEP, _TOGETHER = 0.02, 0.23  # In fractions of the picture.
_EMPTY_HANDED, _LADEN = 0.35, 0.58
_ARM_SPREAD = math.radians(22)  # How far from its seat an arm usually comes in.
_UNSEEN_HAND = 0.01  # The grip that any player may have had without being seen.
_SURE_OF_A_SEAT, _SURE_OF_A_TAKER = 0.85, 0.97

Hands = Mapping[int, Hand]


def seat_at(origin: Point | None, seats: Mapping[str, Point]) -> str | None:
    """The player whose seat is clearly the nearest."""
    return _leader(_seat_chances(origin, seats), _SURE_OF_A_SEAT) if origin and seats else None


def lifts_of(departure: Departure) -> list[Visit]:
    """The visits that can have taken the card away."""
    return [visit for visit in departure.visits if visit.end >= departure.seen_at - _LIFTING_SECONDS]


def likeliest_lift(departure: Departure) -> Visit | None:
    return max(lifts_of(departure), key=lambda visit: visit.grip, default=None)


def holders_of(departure: Departure, seats: Mapping[str, Point]) -> set[str]:
    """The players whose hands were at this card as it left."""
    origins = (visit.origin for visit in lifts_of(departure) if visit.grip > LEAST_GRIP)
    return {name for origin in origins if (name := seat_at(origin, seats))}


def taker_odds(departure: Departure, seats: Mapping[str, Point]) -> dict[str, float]:
    """How much likelier than before the hands make each player as this card's taker."""
    grips = dict.fromkeys(seats, _UNSEEN_HAND)
    for visit in lifts_of(departure):
        for name, chance in _seat_chances(visit.origin, seats).items():
            grips[name] = max(grips[name], visit.grip * chance)
    return {name: grip * len(grips) / sum(grips.values()) for name, grip in grips.items()}


def taker_of(departures: Sequence[Departure], seats: Mapping[str, Point], hands: Hands) -> str | None:
    """The one player whose hands account for all these cards, or who ended up with them, if that is clear."""
    odds = [taker_odds(each, seats) for each in departures]
    if parties := sharers(departures, seats):
        lifted = {name: sum(each[name] for each in odds) / len(seats) for name in sorted(parties)}
        return _ended_with(lifted, max(each.seen_at for each in departures), seats, hands)
    taker = _leader({name: math.prod(each[name] for each in odds) for name in seats}, _SURE_OF_A_TAKER)
    # One arm gives the same origin for every card, so a doubt about its seat does not shrink with their number.
    return taker if sum(taker in holders_of(each, seats) for each in departures) > 1 else None


def sharers(departures: Sequence[Departure], seats: Mapping[str, Point]) -> set[str]:
    """The players who may each have snatched one of these cards, if there are several. Who came too late is none."""
    by_card = [
        [lift for lift in lifts_of(each) if lift.grip > _SNATCHING_GRIP and not is_leaning(lift, each)]
        for each in departures
    ]
    snatches = [max(lifts, key=lambda lift: lift.grip) for lifts in by_card if lifts]
    snatches += sorted((lift for lifts in by_card for lift in lifts), key=lambda lift: lift.start)[:1]
    chances = (each for visit in snatches if seats for each in _seat_chances(visit.origin, seats).items())
    parties = {name for name, chance in chances if chance > 1 - _SURE_OF_A_SEAT}
    return parties if len(parties) > 1 else set()


def is_leaning(visit: Visit, departure: Departure) -> bool:
    """Whether this hand lay on the card for so long that it may only have been resting there."""
    stays = (each.end - each.start for each in departure.visits if each.hand == visit.hand and each.grip > LEAST_GRIP)
    return sum(stays) > _LEANING_SECONDS


def last_meeting(parties: Iterable[str], since: float, seats: Mapping[str, Point], hands: Hands) -> Step | None:
    """When and where two of these players' hands were last together, as they are to hand a card over."""
    paths = [[step for path in _paths(name, seats, hands) for step in path if step.time > since] for name in parties]
    meetings = (
        Step(ours.time, ((ours.at[0] + theirs.at[0]) / 2, (ours.at[1] + theirs.at[1]) / 2), None)
        for one, other in combinations(paths, 2)
        for ours, theirs in product(one, other)
        if ours.time == theirs.time and math.dist(ours.at, theirs.at) < _TOGETHER
    )
    return max(meetings, key=lambda step: step.time, default=None)


def _paths(name: str, seats: Mapping[str, Point], hands: Hands) -> list[tuple[Step, ...]]:
    return [hand.path for hand in hands.values() if seat_at(hand.origin, seats) == name]


def _ended_with(lifted: Mapping[str, float], since: float, seats: Mapping[str, Point], hands: Hands) -> str | None:
    """No one sign is sure: who `lifted` more, on whose side the hands last met, and whose went away laden."""
    holders = sorted(lifted, key=lifted.__getitem__)[-2:]  # A third is likelier the dealer.
    met = last_meeting(holders, since, seats, hands) or Step(since, _MIDDLE, None)
    votes, loads = {}, {name: _load(met.time, seats[name], _paths(name, seats, hands)) for name in lifted}
    for name, cards in lifted.items():
        side = math.dist(met.at, _MIDDLE) * math.cos(angle_between(met.at, seats[name]))
        votes[name] = cards + min(1, cards) * (_FOR_A_SIDE * max(0, side) + _FOR_A_LOAD * (loads[name] - 0.5))
    first, second = sorted(votes, key=votes.__getitem__, reverse=True)[:2]
    if loads[first] < _EMPTY_HANDED or (loads[second] > _LADEN and lifted[second] > _CLEAR_VOTES):
        return None
    is_plain = loads[first] > _LADEN and loads[second] < _EMPTY_HANDED
    return first if is_plain or votes[first] - votes[second] >= _CLEAR_VOTES else None


def _load(since: float, seat: Point, paths: Iterable[Sequence[Step]]) -> float:
    """From 0 to 1: how plainly a player's hand held cards on its way out. A dealer's holds them on its way in."""
    loads = sorted(
        (step.time, step.load)
        for path in paths
        for last, step in pairwise(path)
        if step.load is not None and step.time > since and math.dist(last.at, seat) - math.dist(step.at, seat) > _A_STEP
    )
    return fmean([0.5, *(load for _, load in loads[:3])])


def _seat_chances(origin: Point, seats: Mapping[str, Point]) -> dict[str, float]:
    # Players who sit close keep their elbows in. Two in one seat cannot be told apart anyway.
    gaps = [angle_between(*pair) for pair in combinations(seats.values(), 2)]
    spread = max(_ARM_SPREAD / 2, min([_ARM_SPREAD, *(gap / 3 for gap in gaps)]))
    weights = {name: math.exp(-((angle_between(origin, seat) / spread) ** 2) / 2) for name, seat in seats.items()}
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def _leader(weights: Mapping[str, float], share: float) -> str | None:
    return next((name for name, weight in weights.items() if weight >= share * sum(weights.values())), None)
