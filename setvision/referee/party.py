"""Who plays, where they sit, and by what rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from setvision.geometry import Point
from setvision.referee.players import checked_players
from setvision.referee.rules import HouseRules
from setvision.referee.seats import spaced_seats
from setvision.table.events import Setup


@dataclass(frozen=True)
class Party:
    """`seats` are in the players' order. `wins` are the games that each has won this evening."""

    seats: Mapping[str, Point] = field(default_factory=dict)
    rules: HouseRules = field(default_factory=HouseRules)
    wins: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, setup: Setup) -> Party:
        wins = {name: won for name, won in setup.wins.items() if won or name in setup.players}
        return cls({name: setup.seats[name] for name in setup.players}, HouseRules().changed(setup.rules), wins)

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(self.seats)

    def as_setup(self, time: float, joined: bool = False) -> Setup:
        rules = self.rules.to_json()
        return Setup(time=time, players=self.players, seats=self.seats, rules=rules, wins=self.wins, joined=joined)

    def renamed(self, new_name: Callable[[str], str]) -> Party:
        return Party(
            {new_name(name): seat for name, seat in self.seats.items()},
            replace(self.rules, handicap={new_name(name): wait for name, wait in self.rules.handicap.items()}),
            {new_name(name): wins for name, wins in self.wins.items()},
        )


def first_setup(players: Iterable[str] = (), rules: Mapping[str, object] | None = None, joined: bool = False) -> Setup:
    """`rules` has the keys of the rules file. Raises SetvisionError for a wrong name or rule."""
    names = checked_players(players)
    checked = HouseRules().changed({} if rules is None else rules).for_players(names)
    return Party(spaced_seats(names), checked).as_setup(0, joined)
