"""How a game starts and ends: its set-up, its winners and the evening's tally."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from setvision.game.cards import Card
from setvision.game.solver import broken_features
from setvision.referee.calls import Call
from setvision.referee.ledger import Ledger
from setvision.referee.players import checked_players
from setvision.referee.rules import HouseRules
from setvision.referee.seats import spaced_seats
from setvision.table.events import Adjust, GameOver, Outcome, Setup


def first_setup(players: Iterable[str] = (), rules: Mapping[str, object] | None = None, joined: bool = False) -> Setup:
    """`rules` has the keys of the rules file. Raises SetvisionError for a wrong name or rule."""
    names = checked_players(players)
    checked = HouseRules().changed({} if rules is None else rules).for_players(names)
    return Setup(time=0, players=names, seats=spaced_seats(names), rules=checked.to_json(), wins={}, joined=joined)


def setup_event(ledger: Ledger, time: float, **changes: Any) -> Setup:
    """The ledger's set-up with some fields changed."""
    rules, wins = ledger.rules.to_json(), ledger.party.wins
    setup = Setup(time=time, players=ledger.players, seats=ledger.seats, rules=rules, wins=wins, joined=ledger.joined)
    return replace(setup, **changes)


def winners(ledger: Ledger) -> list[str]:
    """Nobody wins when all are level on nothing."""
    scores = ledger.standings().scores
    if len(set(scores.values())) == 1 and max(scores.values()) <= 0:
        return []
    return [name for name, score in scores.items() if score == max(scores.values())]


def tally(ledger: Ledger) -> dict[str, int]:
    """Games won this evening, counting this one once it is over. A tie counts for each."""
    won = winners(ledger) if ledger.over else []
    return {name: ledger.party.wins.get(name, 0) + (name in won) for name in ledger.standings().scores}


def open_calls(ledger: Ledger) -> list[Call]:
    """Takes that wait for the host to say whether they were sets, or whose."""
    return [call for call in ledger.calls if _is_open(call, bool(ledger.players))]


def _is_open(call: Call, has_players: bool) -> bool:
    if call.outcome is Outcome.UNSURE:
        return bool(call.out or (call.take and call.take.pointed and not call.collected))
    counts = call.won or (call.outcome is Outcome.NOT_SET and call.rules.penalty != "none")
    return has_players and counts and not call.player and not isinstance(call.made, Adjust)


def final_result(ledger: Ledger, time: float, last_table: Sequence[Card] | None = None) -> GameOver:
    """A `last_table`, given when the deck is used up, must sum to zero."""
    adds_up = not broken_features(last_table) if last_table is not None and ledger.variant.sums_to_zero else None
    return GameOver(time=time, scores=ledger.standings().scores, winners=tuple(winners(ledger)), adds_up=adds_up)
