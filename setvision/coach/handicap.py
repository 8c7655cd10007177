"""The waits after each deal that would even out some players, from their recent games."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from setvision.coach.history import History, Outing
from setvision.coach.speeds import CROWDS, LUCKS, Race, fitted
from setvision.coach.summary import Hunt, way_of
from setvision.referee.rules import HouseRules
from setvision.wording import listed

_LEAST_HUNTS = 40
_MOST_GAMES = 100  # Fewer would follow an improving player sooner, but luck would sway the wait more.
_CLEAR_LEAD = 2  # Standard errors.
_WAITS = [*(half / 2 for half in range(24)), *range(12, 30), *range(30, 60, 2), *range(60, 121, 5)]
_REACH_SECONDS = 0.5  # From the end of a wait to the first card.
_TIMES = [0, *(wait + _REACH_SECONDS for wait in _WAITS[1:]), 150, 200, 300, 600, math.inf]


@dataclass(frozen=True)
class Suggestion:
    """`handicap` is the rule's value, and is empty when there is nothing to suggest."""

    handicap: dict[str, float]
    sentence: str


def suggest_handicap(history: History, players: Sequence[str], rules: HouseRules) -> Suggestion:
    """For the variant and the penalty of these rules."""
    if len(players) < 2:
        return Suggestion({}, "A handicap needs two players.")
    outings = {name: _recent(history, name, way_of(rules.played)) for name in players}
    hunts = {name: _hunts_in(each) for name, each in outings.items()}
    new = [name for name in players if len(hunts[name]) < _LEAST_HUNTS]
    known = {name: each for name, each in hunts.items() if name not in new}
    if len(known) < 2:
        return Suggestion({}, f"I can suggest a handicap once {listed(new)} {_have(new)} played a few games like this.")
    fines = {name: _slips_a_hunt(outings[name]) * (rules.penalty == "point") for name in known}
    waits = _Table(known, fines).evening_waits()
    later = f" {listed(new)} {_have(new)} played too little to tell." if new else ""
    if not waits:
        return Suggestion({}, f"{listed(known)} look evenly matched so far.{later}")
    each_wait = (f"{name} waits {wait:g} second{'s' * (wait != 1)}" for name, wait in waits.items())
    return Suggestion(waits, f"For an even game, {listed(each_wait)} after each deal.{later}")


class _Table:
    """Foresees how players would share the points."""

    def __init__(self, hunts: Mapping[str, Sequence[tuple[Hunt, str]]], fines: Mapping[str, float]) -> None:
        every = [hunt for each in hunts.values() for hunt, _ in each]
        counts = sorted(len(hunt.there) for hunt in every)
        limits = [counts[len(counts) * crowd // len(CROWDS)] for crowd in CROWDS[1:]]

        def race(hunt: Hunt, name: str) -> Race:
            return Race(hunt.seconds or 0, hunt.finder == name, hunt.waits[name], bisect_left(limits, len(hunt.there)))

        speeds, eases = fitted({player: [race(*entry) for entry in each] for player, each in hunts.items()})
        self._tables = Counter(
            (eases[bisect_left(limits, len(hunt.there))] * luck, hunt.dealt) for hunt in every for luck in LUCKS
        )
        self._searching = {
            ease: {name: [speed.still_searching(time, ease) for time in _TIMES] for name, speed in speeds.items()}
            for ease, _ in self._tables
        }
        self._fines, self._evidence = fines, min(map(len, hunts.values()))

    def evening_waits(self) -> dict[str, float]:
        """Whoever leads waits a step longer, and the most even of all these steps is kept."""
        steps = dict.fromkeys(self._fines, 0)
        points = self._points(steps)
        best, least_gap = dict(steps), max(points.values()) - min(points.values())
        if least_gap < _CLEAR_LEAD * math.sqrt(2 / len(steps) / self._evidence):
            return {}
        while True:
            leader = max(points, key=points.__getitem__)
            steps[leader] += 1
            if all(steps.values()) or steps[leader] == len(_WAITS):
                return {name: _WAITS[step] for name, step in best.items() if step}
            points = self._points(steps)
            if (gap := max(points.values()) - min(points.values())) < least_gap:
                best, least_gap = dict(steps), gap

    def _points(self, steps: Mapping[str, int]) -> dict[str, float]:
        """What each would gain from one hunt. A player goes on searching while they wait, and then takes at once."""
        points = {name: -fine for name, fine in self._fines.items()}
        for (ease, dealt), count in self._tables.items():
            empty_handed = [
                [1.0] * (held := 1 + steps[name] * dealt) + searching[held:]
                for name, searching in self._searching[ease].items()
            ]
            for name, share in zip(self._searching[ease], _shares(empty_handed), strict=True):
                points[name] += share * count / self._tables.total()
        return points


def _shares(empty_handed: Sequence[Sequence[float]]) -> list[float]:
    """Each player's chance to be first, from their chances of having taken nothing by each time."""
    shares = [0.0] * len(empty_handed)
    for before, after in pairwise(zip(*empty_handed, strict=True)):
        if (ends := math.prod(before) - math.prod(after)) > 0:
            claims = [(was - now) / (was + now) for was, now in zip(before, after, strict=True)]
            shares = [share + ends * claim / sum(claims) for share, claim in zip(shares, claims, strict=True)]
    return shares


def _recent(history: History, name: str, way: str) -> Sequence[Outing]:
    player = history.player(name)
    return player.career(way).outings[-_MOST_GAMES:] if player else []


def _hunts_in(outings: Sequence[Outing]) -> list[tuple[Hunt, str]]:
    """The fair races that a player ran, each with their name in it."""
    return [
        (hunt, outing.name)
        for outing in outings
        for hunt in outing.game.hunts
        if outing.name in hunt.waits and hunt.finder and hunt.seconds is not None and not hunt.hinted
    ]


def _slips_a_hunt(outings: Sequence[Outing]) -> float:
    return sum(outing.figures.wrong for outing in outings) / sum(len(outing.game.hunts) for outing in outings)


def _have(names: Sequence[str]) -> str:
    return "has" if len(names) == 1 else "have"
