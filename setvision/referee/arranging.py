"""The host's changes to who plays, where they sit and by what rules. Each is an action, and can be undone."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from setvision.errors import SetvisionError
from setvision.geometry import Point
from setvision.referee.players import checked_players, matching, player_named
from setvision.referee.referee import Referee
from setvision.referee.results import setup_event
from setvision.referee.seats import on_border, seated
from setvision.table.events import Rename


def set_players(referee: Referee, names: Iterable[str]) -> None:
    """Whoever plays already keeps their seat, their score and the spelling of their name."""
    ledger = referee.ledger
    players = tuple(matching(name, ledger.players) or name for name in checked_players(names))
    handicap = {name: wait for name, wait in ledger.rules.handicap.items() if name in players}
    rules = replace(ledger.rules, handicap=handicap).for_players(players)
    _change(referee, players=players, seats=seated(players, ledger.seats), rules=rules.to_json())


def add_player(referee: Referee, name: str) -> None:
    set_players(referee, [*referee.ledger.players, name])


def remove_player(referee: Referee, name: str) -> None:
    leaving = player_named(name, referee.ledger.players)
    set_players(referee, [player for player in referee.ledger.players if player != leaving])


def rename_player(referee: Referee, name: str, to: str) -> None:
    """The score, the seat, the handicap and the buzzer go with the player."""
    ledger = referee.ledger
    old = player_named(name, ledger.players)
    new = checked_players([*(player for player in ledger.players if player != old), to])[-1]
    replace(ledger.rules, handicap={}).for_players([new])
    if new != old and any(call.player == new for call in ledger.calls):
        raise SetvisionError(f'"{new}" has played in this game. Choose another name.')
    if new != old:
        referee.emit(Rename(time=referee.now, player=old, to=new))


def move_seat(referee: Referee, player: str, towards: Point) -> None:
    """`towards` is in fractions of the picture."""
    if not all(map(math.isfinite, towards)):
        raise SetvisionError("A seat is a point in the picture.")
    _change(referee, seats={**referee.ledger.seats, player_named(player, referee.ledger.players): on_border(towards)})


def set_rules(referee: Referee, settings: Mapping[str, object]) -> None:
    """They hold from now on. Earlier calls keep what they were worth."""
    _change(referee, rules=referee.ledger.rules.changed(settings).for_players(referee.ledger.players).to_json())


def set_joined(referee: Referee, joined: bool) -> None:
    """Say whether the game had begun before the camera saw it."""
    _change(referee, joined=joined)


def _change(referee: Referee, **changes: Any) -> None:
    now = setup_event(referee.ledger, referee.now, by_host=True)
    if (changed := replace(now, **changes)) != now:
        referee.emit(changed)
        if changed.rules != now.rules:
            referee.prompts.start_again()
