"""How soon each player sees a set, fitted to races in which only the winner's time shows.

A race that a player lost says that they had seen nothing by then. Each player has a rate of seeing that is steady
over a few spans of time. A table multiplies everyone's rate: by an ease that goes with its number of sets, and by a
luck that cannot be seen. The races that last are those on unlucky tables, which would make slow players seem slower.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

CROWDS = range(6)
"""Tables in order of how many sets they hold."""

_LUCK_VARIANCE = 0.1  # Assumed: the winners' times alone cannot tell it.
LUCKS = (1 - math.sqrt(_LUCK_VARIANCE), 1 + math.sqrt(_LUCK_VARIANCE))

_FINDS_A_SPAN, _MOST_SPANS = 15, 8
_PROMPT_SECONDS = 1.5  # A set taken this soon after a wait ended was seen during the wait.
_ROUNDS = 25
_PRIOR_FINDS = 0.5  # Keeps a rate above zero for someone who has found nothing.

_ByCrowdAndSpan = list[list[float]]


class Race(NamedTuple):
    """One hunt, as one player had it."""

    seconds: float
    found: bool
    wait: float
    crowd: int

    @property
    def ended_in_wait(self) -> bool:
        return self.wait > 0 and self.seconds <= self.wait + _PROMPT_SECONDS


class Speed:
    """A player who was waiting when another won may or may not have seen a set, so that race says nothing."""

    def __init__(self, races: Sequence[Race]) -> None:
        watched = [race for race in races if not race.ended_in_wait]
        times = sorted(race.seconds for race in watched if race.found)
        spans = max(1, min(_MOST_SPANS, len(times) // _FINDS_A_SPAN))
        self._edges = [*sorted({0.0, *(times[len(times) * index // spans] for index in range(1, spans))}), math.inf]
        self._rates = [(1 + len(times)) / (1 + sum(race.seconds for race in watched))] * (len(self._edges) - 1)
        self._waited = Counter((race.crowd, race.wait) for race in races if race.found and race.ended_in_wait)
        self._lucks = [self._lucks_in([race.seconds for race in races if race.crowd == crowd]) for crowd in CROWDS]
        self._found = [[0.0] * len(self._rates) for _ in CROWDS]
        self._searched = [[0.0] * len(self._rates) for _ in CROWDS]
        for race in watched:
            self._found[race.crowd][bisect_left(self._edges, race.seconds, lo=1) - 1] += race.found
            for span, length in enumerate(self._searches(race.crowd, race.seconds)):
                self._searched[race.crowd][span] += length

    def still_searching(self, seconds: float, ease: float) -> float:
        """The chance of having seen no set by then."""
        return math.exp(-ease * _dot(self._rates, self._spans_until(seconds)))

    def refit(self, eases: Sequence[float]) -> list[tuple[float, float]]:
        """One round of expectation and maximisation. For each crowd: the finds, and those that the rates foresee."""
        found, searched = self._with_waits_filled_in(eases)
        prior = _PRIOR_FINDS / len(self._rates)
        self._rates = [
            (prior + sum(finds)) / (prior + _dot(searches, eases))
            for finds, searches in zip(zip(*found, strict=True), zip(*searched, strict=True), strict=True)
        ]
        return [(sum(found[crowd]), _dot(self._rates, searched[crowd])) for crowd in CROWDS]

    def _with_waits_filled_in(self, eases: Sequence[float]) -> tuple[_ByCrowdAndSpan, _ByCrowdAndSpan]:
        """A set seen at some time during a wait is shared among the spans, by the present rates."""
        found, searched = [list(row) for row in self._found], [list(row) for row in self._searched]
        for (crowd, wait), count in self._waited.items():
            lengths = self._searches(crowd, wait + _PROMPT_SECONDS)
            rates = [rate * eases[crowd] for rate in self._rates]
            spent = accumulate(map(math.prod, zip(rates, lengths, strict=True)), initial=0.0)
            unseen = [math.exp(-each) for each in spent]
            share = count / (1 - unseen[-1])
            for span, (before, after) in enumerate(pairwise(unseen)):
                found[crowd][span] += share * (before - after)
                searched[crowd][span] += share * ((before - after) / rates[span] - unseen[-1] * lengths[span])
        return found, searched

    def _lucks_in(self, lengths: Sequence[float]) -> list[float]:
        """The mean luck of the races that go on in each span: for a gamma luck, a power of their share."""
        lucky, plain = [0.0] * len(self._rates), [0.0] * len(self._rates)
        for ended, (start, end) in enumerate(pairwise([0.0, *sorted(lengths)])):
            share = 1 - ended / len(lengths)
            for span, (before, after) in enumerate(zip(self._spans_until(start), self._spans_until(end), strict=True)):
                lucky[span] += (after - before) * share ** (1 + _LUCK_VARIANCE)
                plain[span] += (after - before) * share
        return [part / whole if whole else 1 for part, whole in zip(lucky, plain, strict=True)]

    def _searches(self, crowd: int, seconds: float) -> list[float]:
        """A search's seconds in each span, as they would be on a table of usual luck."""
        return list(map(math.prod, zip(self._spans_until(seconds), self._lucks[crowd], strict=True)))

    def _spans_until(self, seconds: float) -> list[float]:
        return [max(0, min(end, seconds) - start) for start, end in pairwise(self._edges)]


def fitted(races: Mapping[str, Sequence[Race]]) -> tuple[dict[str, Speed], list[float]]:
    """Each player's speed, and each crowd's ease."""
    speeds, eases = {name: Speed(each) for name, each in races.items()}, [1.0 for _ in CROWDS]
    for _ in range(_ROUNDS):
        counts = [speed.refit(eases) for speed in speeds.values()]
        eases = [
            (1 + sum(each[crowd][0] for each in counts)) / (1 + sum(each[crowd][1] for each in counts))
            for crowd in CROWDS
        ]
    return speeds, eases


def _dot(first: Sequence[float], second: Sequence[float]) -> float:
    return sum(map(math.prod, zip(first, second, strict=True)))
