"""Each player across many games: totals, pace, personal bests and advice."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property

from setvision.coach.advice import Advice, advice_for
from setvision.coach.figures import Figures
from setvision.coach.summary import STANDARD_WAY, ULTRA_WAY, Summary
from setvision.referee.players import name_key
from setvision.wording import clock, counted

_ADVISED_GAMES = 50  # Advice looks no further back, so that it goes when the habit does.
_LEAST_FINDS_FOR_A_BEST_PACE = 5
_LEAST_GAMES_COMPARED = 4


@dataclass(frozen=True)
class Outing:
    """One of a player's games. `name` is theirs as that game spells it."""

    name: str
    day: date | None
    game: Summary

    @cached_property
    def figures(self) -> Figures:
        return Figures([(self.name, self.game)])


@dataclass(frozen=True)
class Best:
    what: str
    figure: str
    day: date | None


@dataclass(frozen=True)
class Career:
    """A player's games of one way of playing, oldest first."""

    way: str
    outings: Sequence[Outing]

    @property
    def paces(self) -> list[tuple[date | None, float]]:
        """The median time to find, in each game that has one."""
        return [(each.day, pace) for each in self.outings if (pace := each.figures.median_seconds) is not None]

    @property
    def is_standard(self) -> bool:
        return self.way == STANDARD_WAY

    @property
    def pace_sentence(self) -> str:
        """For a career that has paces. With enough games, it sets the latest third beside the first."""
        timed = [outing for outing in self.outings if outing.figures.times]
        if (games := len(timed) // 3) < _LEAST_GAMES_COMPARED:
            return f"Usual time to find: {_pace_of(timed)}"
        latest, first = _pace_of(timed[-games:]), _pace_of(timed[:games])
        return f"Usual time to find: {latest} in the last {games} games, and {first} in the first {games}"

    @property
    def bests(self) -> list[Best]:
        noun = "UltraSet" if self.way == ULTRA_WAY else "set"
        bests = (
            self._best(f"Fastest {noun}", lambda outing: outing.figures.fastest_seconds, in_seconds),
            self._best("Best pace in a game", _whole_games_pace, in_seconds),
            self._best("Most in a game", lambda outing: -outing.figures.sets or None, lambda n: counted(-int(n), noun)),
            self._best("The whole deck alone", lambda outing: outing.game.solo_seconds, clock),
        )
        return [best for best in bests if best]

    def _best(self, what: str, value_of: Callable[[Outing], float | None], word: Callable[[float], str]) -> Best | None:
        """The lowest value, on the day when it was first reached."""
        values = [(value, each.day) for each in self.outings if (value := value_of(each)) is not None]
        if not values:
            return None
        value, day = min(values, key=lambda entry: entry[0])
        return Best(what, word(value), day)


@dataclass(frozen=True)
class PlayerHistory:
    """`outings` are oldest first."""

    outings: Sequence[Outing]

    @property
    def name(self) -> str:
        return self.outings[-1].name

    @cached_property
    def figures(self) -> Figures:
        return _figures(self.outings)

    @cached_property
    def careers(self) -> list[Career]:
        """The way that they play most is first."""
        ways = dict.fromkeys(outing.game.way for outing in self.outings)
        return sorted(map(self.career, ways), key=lambda career: -len(career.outings))

    def career(self, way: str) -> Career:
        return Career(way, [outing for outing in self.outings if outing.game.way == way])

    @cached_property
    def recent(self) -> Figures:
        """Of the games that advice draws on. An UltraSet is another thing to look for."""
        return _figures([outing for outing in self.outings if outing.game.way != ULTRA_WAY][-_ADVISED_GAMES:])

    @cached_property
    def advice(self) -> Advice | None:
        return advice_for(self.recent)


class History:
    """`games` are oldest first, each with its day. `skipped` says why each record that is left out was."""

    def __init__(self, games: Iterable[tuple[date | None, Summary]], skipped: Sequence[str] = ()) -> None:
        self.games, self.skipped = 0, skipped
        outings: dict[str, list[Outing]] = {}
        key_of = cache(name_key)
        for day, game in games:
            self.games += bool(game.players)
            for name in game.players:
                outings.setdefault(key_of(name), []).append(Outing(name, day, game))
        self._by_key = {key: PlayerHistory(outings[key]) for key in sorted(outings)}
        self.players = list(self._by_key.values())

    def player(self, name: str) -> PlayerHistory | None:
        return self._by_key.get(name_key(name))


def in_seconds(seconds: float) -> str:
    return f"{seconds:.1f} s"


def _figures(outings: Iterable[Outing]) -> Figures:
    return Figures([(outing.name, outing.game) for outing in outings])


def _whole_games_pace(outing: Outing) -> float | None:
    return outing.figures.median_seconds if len(outing.figures.times) >= _LEAST_FINDS_FOR_A_BEST_PACE else None


def _pace_of(outings: Iterable[Outing]) -> str:
    return in_seconds(_figures(outings).median_seconds or 0)
