"""One player's figures, over one game or many."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from setvision.coach.summary import Hunt, Slip, Summary
from setvision.game.cards import FEATURES

KINDS = (1, 2, 3, 4)
"""A set's kind is how many of its features differ."""

_SEEN_IN_THE_DEAL_SECONDS = 1  # A set taken sooner was found while the cards were being laid.


@dataclass(frozen=True)
class KindCount:
    """On the tables where a player found a set: how many of this kind they found, and how many were there."""

    kind: int
    found: int
    there: int


class Figures:
    """`games` are oldest first, each with the name that the player had in it."""

    def __init__(self, games: Sequence[tuple[str, Summary]]) -> None:
        showings = [game.players[name] for name, game in games]
        self.games, self.wins = len(games), sum(showing.won for showing in showings)
        self.points, self.sets = sum(each.points for each in showings), sum(each.sets for each in showings)
        self.slips: list[Slip] = [slip for showing in showings for slip in showing.slips]
        self.finds: list[Hunt] = [hunt for name, game in games for hunt in game.hunts if hunt.finder == name]

    @property
    def wrong(self) -> int:
        return len(self.slips)

    @cached_property
    def times(self) -> list[float]:
        return [hunt.seconds for hunt in self.finds if hunt.seconds is not None]

    @cached_property
    def median_seconds(self) -> float | None:
        return round(median(self.times), 2) if self.times else None

    @cached_property
    def fastest_seconds(self) -> float | None:
        times = (hunt.seconds or 0 for hunt in self.finds if not hunt.hinted)
        return min((seconds for seconds in times if seconds >= _SEEN_IN_THE_DEAL_SECONDS), default=None)

    @property
    def choices(self) -> list[Hunt]:
        """The finds that were the player's own, on a table whose sets are known."""
        return [hunt for hunt in self.finds if hunt.there and not hunt.hinted]

    @cached_property
    def kinds(self) -> list[KindCount]:
        """Only the kinds that were there."""
        found = Counter(hunt.found.bit_count() for hunt in self.choices)
        there = Counter(features.bit_count() for hunt in self.choices for features in hunt.there)
        return [KindCount(kind, found[kind], there[kind]) for kind in KINDS if there[kind]]

    @cached_property
    def tripped_by(self) -> list[tuple[str, int]]:
        """Each feature that broke a wrong take, and how many, the worst first."""
        broken = (name for slip in self.slips for index, name in enumerate(FEATURES) if slip.broken >> index & 1)
        return Counter(broken).most_common()
