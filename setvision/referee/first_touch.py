"""Who touched a take's cards first, in the words that every screen uses. In any doubt it names nobody."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from setvision.geometry import Point
from setvision.referee.crediting import is_leaning, lifts_of, likeliest_lift, seat_at
from setvision.table.events import Take, Touch, TouchDoubt
from setvision.tracking.state import FIRM_GRIP, LEAST_GRIP, Departure, Visit
from setvision.wording import listed

_FRAME_SECONDS = 0.1  # No replay can show a smaller gap for certain.
_LEAST_SLACK_SECONDS = 0.3  # Fingers are over a card for about so long before they land.
_GIVING_WAY_SECONDS = 1.4  # A hand that left the cards longer before the next one came laid no claim to them.
_LIFTING_GRIP = 0.3  # With less, a hand only passed while another took the card unseen.
_DOUBTS: dict[TouchDoubt | None, str] = {
    "frames": "The camera sent too few pictures to tell who touched first.",
    "hidden": "Hands were in the way, so the camera could not tell who touched first.",
}


@dataclass(frozen=True)
class Reaching:
    """Each hand's first rest on a take's cards, earliest first. The rest is as in `Take`."""

    touches: tuple[Touch, ...] = ()
    slack: float = 0
    doubt: TouchDoubt | None = None


def reaching_of(
    departures: Sequence[Departure], seats: Mapping[str, Point], busy_until: Mapping[str | None, float]
) -> Reaching:
    """`busy_until` is when each player's last take ended. A hand that brushed a card during that laid no claim."""

    def player(visit: Visit) -> str | None:
        return seat_at(visit.origin, seats)

    lifts = [visit for visit in map(likeliest_lift, departures) if visit and visit.grip > _LIFTING_GRIP]
    visits = [visit for each in departures for visit in each.visits if visit.grip > LEAST_GRIP]
    visits = [visit for visit in visits if visit in lifts or visit.start > busy_until.get(player(visit), -math.inf)]
    leaning = {visit for each in departures for visit in each.visits if is_leaning(visit, each)}
    stayed = [visit for visit in visits if visit.end > visit.start and visit.grip > FIRM_GRIP and visit not in leaning]
    takers = {player(visit) for visit in lifts if visit not in leaning}
    rests = _one_run(stayed, [visit for visit in lifts if visit not in leaning or not takers - {player(visit)}])
    if not rests:
        return Reaching()
    first, firsts = rests[0], {visit.hand: visit for visit in reversed(rests)}
    rival = next((visit for visit in rests if player(visit) != player(first)), None)
    slack = max(_LEAST_SLACK_SECONDS, _unseen_before(rival, visits) + _FRAME_SECONDS / 2 if rival else 0)
    others = [visit for visit in visits if player(visit) != player(first) and visit not in rests]
    touches = sorted((Touch(player(visit), visit.start) for visit in firsts.values()), key=lambda touch: touch.time)
    return Reaching(tuple(touches), slack, _doubt(first, others, departures))


def _unseen_before(rest: Visit, visits: Sequence[Visit]) -> float:
    """How much sooner this hand may have landed: between two looks, or while it was out of sight just before."""
    own = (each for each in visits if each.hand == rest.hand and 0 <= rest.start - each.start < _LEAST_SLACK_SECONDS)
    gaps = (rest.start - each.start + each.unseen_for for each in own if each.unseen_for > 1.5 * rest.unseen_for)
    return max(gaps, default=rest.unseen_for)


def _one_run(rests: Sequence[Visit], lifts: Sequence[Visit]) -> list[Visit]:
    """The lifts, and the rests that led up to them with no long pause, earliest first."""
    run = list(lifts)
    for rest in sorted(rests, key=lambda visit: -visit.end):
        if run and rest not in run and rest.end + _GIVING_WAY_SECONDS >= min(visit.start for visit in run):
            run.append(rest)
    return sorted(run, key=lambda visit: visit.start)


def _doubt(first: Visit, others: Sequence[Visit], departures: Sequence[Departure]) -> TouchDoubt | None:
    """What keeps this rest from being proven the first, or the only one. `others` passed close by the cards."""
    opens, closes = first.start - _GIVING_WAY_SECONDS / 2, first.start + _LEAST_SLACK_SECONDS / 2
    lapses = [time for time in departures[-1].lapses if time > opens]
    if any(time <= first.start + _GIVING_WAY_SECONDS for time in lapses):
        return "frames"
    unexplained = [time for each in departures if (time := _unseen_lift(each)) is not None]
    hidden_before = [first.start - time for each in departures for time in each.hidden_at]
    if (
        any(opens <= visit.start <= closes and visit.grip > 2 * LEAST_GRIP for visit in others)
        or any(
            visit.start < min(closes, visit.end) and visit.end > first.start - _GIVING_WAY_SECONDS for visit in others
        )
        or any(time <= closes for time in unexplained)
        or any(1.5 * _LEAST_SLACK_SECONDS < seconds <= _GIVING_WAY_SECONDS for seconds in hidden_before)
    ):
        return "hidden"
    return "later" if lapses or unexplained or any(visit.start > opens for visit in others) else None


def _unseen_lift(departure: Departure) -> float | None:
    """The soonest that a card can have been touched, where no hand was plainly seen to lift it."""
    near = [visit for visit in lifts_of(departure) if visit.grip > LEAST_GRIP]
    is_plain = any(visit.grip > _LIFTING_GRIP for visit in near)
    return None if is_plain else min((visit.start for visit in near), default=departure.seen_at)


@dataclass(frozen=True)
class Finding:
    """`first` is the player that it names as first, if any. `time` is that of the first touch."""

    sentence: str
    first: str | None = None
    time: float | None = None
    contested: bool = False
    """More than one hand reached the cards."""


def first_touch(take: Take) -> Finding:
    if not take.touches:
        return Finding("The camera could not tell who touched first.")
    earliest, *later = sorted(take.touches, key=lambda touch: touch.time)
    name, time = earliest.player, earliest.time
    rivals = [touch for touch in later if touch.player is None or touch.player != name]
    if take.touch_doubt in _DOUBTS:
        return Finding(_DOUBTS[take.touch_doubt], None, time, contested=bool(rivals))
    if not rivals:
        alone = f"{name} touched first." if take.touch_doubt else f"Only {name} was seen to touch the cards."
        return Finding(alone if name else "The camera could not tell whose hand it was.", name, time)
    slack = max(take.touch_slack, _FRAME_SECONDS)
    if level := [touch for touch in rivals if round(touch.time - time, 3) <= slack]:
        return Finding(f"It is too close to call{_between([earliest, *level])}.", None, time, contested=True)
    if name is None:
        return Finding("The camera could not tell whose hand touched first.", None, time, contested=True)
    return Finding(f"{name} touched first, by {rivals[0].time - time:.1f} seconds.", name, time, contested=True)


def claimants(take: Take) -> list[str]:
    """The players who were first to the cards, or may have been."""
    soonest = min((touch.time for touch in take.touches), default=0) + max(take.touch_slack, _FRAME_SECONDS)
    return list(dict.fromkeys(touch.player for touch in take.touches if touch.player and touch.time <= soonest))


def _between(touches: list[Touch]) -> str:
    """The names come in the order of the alphabet, which hints at nothing."""
    names = sorted({touch.player for touch in touches if touch.player}, key=str.casefold)
    return f" between {listed(names)}" if all(touch.player for touch in touches) else ""
