"""One sentence on what a player overlooks, given only when chance cannot explain it.

Each find is a choice among the sets that lay there. A blind spot makes some of them less likely to be chosen, and
its evidence is how much better that explains the choices than an even eye does. By Ville's inequality, an even eye
reaches odds of N to 1 for any one blind spot in at most one history in N.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from setvision.coach.drills import Weakness, differing, example_of
from setvision.coach.figures import KINDS, Figures
from setvision.coach.summary import Features
from setvision.game.cards import FEATURES, Card
from setvision.wording import listed

_LEAST_ODDS = 10_000
_OVERLOOKING = (0.05, 0.2, 0.45)  # How likely a set in the blind spot is to be seen, against any other.
_TRIPPING = (2.5, 6, 20)  # How likely the weak feature is to break a wrong take, against any other.

_KIND_ADVICE = {
    1: "You overlook sets in which only one feature differs, so look first for cards that are nearly alike.",
    2: "You overlook sets in which two features differ, so try pairs that share just two things.",
    3: "You overlook sets in which three features differ, so try pairs that share just one thing.",
    4: "You overlook sets in which all four features differ, so take two cards with nothing in common "
    "and look for the third.",
}


@dataclass(frozen=True)
class Advice:
    """It is about a `kind` of set, or about a `feature`: one that differs in missed sets, or `trips` wrong takes."""

    sentence: str
    kind: int | None = None
    feature: str | None = None
    trips: bool = False

    @property
    def weakness(self) -> Weakness:
        return self.kind or self.feature

    @property
    def drill(self) -> str:
        return "pairs" if self.trips else "puzzle"

    @property
    def example(self) -> list[Card]:
        """A set of the sort that is overlooked, or three cards that fail on the feature alone."""
        if self.feature is None:
            return example_of(FEATURES[: self.kind])
        return example_of(["shape" if self.feature == "number" else "number", self.feature], self.trips)

    @property
    def caption(self) -> str:
        if self.trips:
            return f"Not a set: two have the same {self.feature}, and one does not."
        return f"A set like that. Different: {listed(differing(self.example))}."


def advice_for(figures: Figures) -> Advice | None:
    """The best supported advice, if any is supported well enough."""
    log_odds, advice = max(_weighed(figures), key=lambda candidate: candidate[0])
    return advice if log_odds >= math.log(_LEAST_ODDS) else None


def _weighed(figures: Figures) -> Iterator[tuple[float, Advice]]:
    choices = [hunt for hunt in figures.choices if len(hunt.there) > 1]
    every = range(1 << len(FEATURES))

    def overlooking(blind: set[Features]) -> float:
        draws = ((hunt.found in blind, sum(each in blind for each in hunt.there), len(hunt.there)) for hunt in choices)
        return _log_odds(draws, _OVERLOOKING)

    for kind in KINDS:
        yield overlooking({each for each in every if each.bit_count() == kind}), Advice(_KIND_ADVICE[kind], kind=kind)
    for index, name in enumerate(FEATURES):
        bit = 1 << index
        sentence = f"You overlook sets whose {name}s all differ, so try pairs that differ in {name}."
        yield overlooking({each for each in every if each & bit}), Advice(sentence, feature=name)
        # In each wrong take this feature is one of those that could break, and is either broken or not.
        draws = (
            (bool(slip.broken & bit), slip.broken.bit_count(), slip.varying.bit_count())
            for slip in figures.slips
            if slip.broken and slip.varying & bit
        )
        sentence = f"Your wrong calls often fail on {name}, so check the {name}s before you reach."
        yield _log_odds(draws, _TRIPPING), Advice(sentence, feature=name, trips=True)


def _log_odds(draws: Iterable[tuple[bool, int, int]], weights: tuple[float, ...]) -> float:
    """Each draw is of one thing among some, of which some are marked: whether it was marked, how many were, and all.

    These are the odds that marked things are drawn with one of the weights, against their being like any other.
    """
    counts = Counter(draws)
    logs = [
        sum(
            times * math.log((weight if hit else 1) * total / (weight * marked + total - marked))
            for (hit, marked, total), times in counts.items()
        )
        for weight in weights
    ]
    return max(logs) + math.log(sum(math.exp(each - max(logs)) for each in logs) / len(logs))
