"""How soon each player sees a set, fitted to races in which only the winner's time shows.

A race that a player lost says that they had seen nothing by then. Each player has a rate of seeing that is steady
over a few spans of time, and tables with more sets multiply everyone's rate.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

CROWDS = range(3)
"""Tables with few sets, some and many."""

_FINDS_A_SPAN, _MOST_SPANS = 15, 8
_REACH_SECONDS = 1.5  # A set taken this soon after a wait ended was seen during the wait.
_ROUNDS = 25
_PRIOR_FINDS = 0.5  # Keeps a rate above zero for someone who has found nothing.


class Race(NamedTuple):
    """One hunt, as one player had it."""

    seconds: float
    found: bool
    wait: float
    crowd: int

    @property
    def found_while_waiting(self) -> bool:
        return self.found and self.wait > 0 and self.seconds <= self.wait + _REACH_SECONDS


class Speed:
    def __init__(self, races: Sequence[Race]) -> None:
        # Whoever was still waiting when another won may or may not have seen a set.
        known = [race for race in races if race.found or race.seconds >= race.wait]
        times = sorted(race.seconds for race in known if race.found and not race.found_while_waiting)
        spans = max(1, min(_MOST_SPANS, len(times) // _FINDS_A_SPAN))
        self._edges = [*sorted({0.0, *(times[len(times) * index // spans] for index in range(1, spans))}), math.inf]
        self._waited = Counter((race.crowd, round(race.seconds, 1)) for race in known if race.found_while_waiting)
        self._found = [[0.0] * (len(self._edges) - 1) for _ in CROWDS]
        self._searched = [[0.0] * (len(self._edges) - 1) for _ in CROWDS]
        for race in (race for race in known if not race.found_while_waiting):
            self._found[race.crowd][bisect_left(self._edges, race.seconds, lo=1) - 1] += race.found
            for span, length in enumerate(self._spans_until(race.seconds)):
                self._searched[race.crowd][span] += length
        self.rates = [(1 + len(times)) / (1 + sum(race.seconds for race in known))] * (len(self._edges) - 1)

    def still_searching(self, seconds: float, ease: float) -> float:
        """The chance of having seen no set by then."""
        return math.exp(-ease * sum(map(math.prod, zip(self.rates, self._spans_until(seconds), strict=False))))

    def refit(self, eases: Sequence[float]) -> list[tuple[float, float]]:
        """One round of expectation and maximisation. For each crowd: the finds, and those that the rates foresee."""
        found, searched = self._with_waits_filled_in(eases)
        prior = _PRIOR_FINDS / len(self.rates)
        self.rates = [
            (prior + sum(found[crowd][span] for crowd in CROWDS))
            / (prior + sum(searched[crowd][span] * eases[crowd] for crowd in CROWDS))
            for span in range(len(self.rates))
        ]
        return [
            (sum(found[crowd]), sum(map(math.prod, zip(self.rates, searched[crowd], strict=True)))) for crowd in CROWDS
        ]

    def _with_waits_filled_in(self, eases: Sequence[float]) -> tuple[list[list[float]], list[list[float]]]:
        """A set seen at some time during a wait is shared among the spans, by the present rates."""
        found, searched = [list(row) for row in self._found], [list(row) for row in self._searched]
        for (crowd, seconds), count in self._waited.items():
            lengths = self._spans_until(max(seconds, _REACH_SECONDS))
            rates = [rate * eases[crowd] for rate in self.rates[: len(lengths)]]
            spent = accumulate(map(math.prod, zip(rates, lengths, strict=True)), initial=0.0)
            unseen = [math.exp(-each) for each in spent]
            share = count / (1 - unseen[-1])
            for span, (before, after) in enumerate(pairwise(unseen)):
                found[crowd][span] += share * (before - after)
                searched[crowd][span] += share * ((before - after) / rates[span] - unseen[-1] * lengths[span])
        return found, searched

    def _spans_until(self, seconds: float) -> list[float]:
        edges = self._edges[: bisect_right(self._edges, seconds) + 1]
        return [min(end, seconds) - start for start, end in pairwise(edges)]


def fitted(races: Mapping[str, Sequence[Race]]) -> tuple[dict[str, Speed], list[float]]:
    """Each player's speed, and how much each crowd eases the search."""
    speeds, eases = {name: Speed(each) for name, each in races.items()}, [1.0 for _ in CROWDS]
    for _ in range(_ROUNDS):
        counts = [speed.refit(eases) for speed in speeds.values()]
        eases = [
            (1 + sum(each[crowd][0] for each in counts)) / (1 + sum(each[crowd][1] for each in counts))
            for crowd in CROWDS
        ]
    return speeds, eases
