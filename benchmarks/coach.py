"""Advice and handicaps for simulated players: `python -m benchmarks.coach`."""

from __future__ import annotations

from dataclasses import replace
from statistics import median
from typing import Any

from setvision.coach.handicap import suggest_handicap
from setvision.coach.history import History
from setvision.coach.summary import Summary
from setvision.referee.rules import HouseRules
from tests.support.players import MATCHES, Player, glancing, kind_of, play, pondering, scanning, summary_of, win_rate

_HISTORIES = 10
_LENGTHS = (5, 10, 20, 50)
_HANDICAP_LENGTHS = (10, 25, 50, 100)
_TRIAL_GAMES = 300

_SPOTS: dict[str, tuple[dict[str, Any], object]] = {
    **{f"kind {kind}": ({"overlooks": lambda cards, kind=kind: kind_of(cards) == kind}, kind) for kind in (1, 2, 3, 4)},
    "colours differ": ({"overlooks": lambda cards: cards[0].colour != cards[1].colour}, "colour"),
    "trips on filling": ({"trips_on": "filling", "slips": 0.08}, "filling"),
}


def _games(players: list[Player], seed: str, count: int) -> list[tuple[None, Summary]]:
    return [(None, summary_of(play(players, f"{seed} {game}"))) for game in range(count)]


def _advice() -> None:
    print(f"Told of it (told something else), of {_HISTORIES} players, after {_LENGTHS} games")
    wrongly = dict.fromkeys(_LENGTHS, 0)
    for number, (label, (traits, expected)) in enumerate(_SPOTS.items()):
        told = {length: [0, 0] for length in _LENGTHS}
        for index in range(_HISTORIES):
            even = Player("Even", search=(glancing, scanning, pondering)[index % 3], slips=0.05)
            players = [replace(even, name="Blind", **traits), even]
            games = _games(players, f"{number} {index}", max(_LENGTHS))
            for length in _LENGTHS:
                blind, clear = (player.advice for player in History(games[:length]).players)
                wrongly[length] += clear is not None
                if blind:
                    told[length][expected not in (blind.kind, blind.feature)] += 1
        print(f"  {label:18}", *(f"{right:3} ({wrong})" for right, wrong in told.values()), flush=True)
    print(f"  Their {_HISTORIES * len(_SPOTS)} rivals with no blind spot, told anything:", *wrongly.values())


def _handicaps() -> None:
    print(f"The quicker player's share of {_TRIAL_GAMES} games, with handicaps from {_HISTORIES} histories")
    for label, players in MATCHES.items():
        print(f"  {label}: {win_rate(players, _TRIAL_GAMES):.0%} with none")
        rates: dict[float, float] = {}
        histories = [_games(players, f"{label} {index}", max(_HANDICAP_LENGTHS)) for index in range(_HISTORIES)]
        for length in _HANDICAP_LENGTHS:
            waits = []
            for games in histories:
                history = History(games[:length])
                handicap = suggest_handicap(history, [player.name for player in players], HouseRules()).handicap
                waits.append(wait := handicap.get(players[0].name, 0))
                if wait not in rates:
                    rates[wait] = win_rate(players, _TRIAL_GAMES, handicap=handicap)
            shares = sorted(rates[wait] for wait in waits)
            fair = sum(0.35 <= share <= 0.65 for share in shares)
            spread = f"{shares[0]:.0%} to {shares[-1]:.0%}, median {median(shares):.0%}"
            print(f"    after {length} games: {min(waits):g} to {max(waits):g} s, {spread}; {fair} fair", flush=True)


if __name__ == "__main__":
    _advice()
    _handicaps()
