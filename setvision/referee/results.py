"""How a game stands: its winners, the evening's tally, and the calls that could still change them."""

from __future__ import annotations

from collections.abc import Sequence

from setvision.game.cards import Card
from setvision.game.solver import broken_features
from setvision.referee.calls import Call
from setvision.referee.ledger import Ledger
from setvision.table.events import GameOver, Outcome


def winners(ledger: Ledger) -> list[str]:
    """Nobody wins when all are level on nothing."""
    scores = ledger.standings().scores
    if len(set(scores.values())) == 1 and max(scores.values()) <= 0:
        return []
    return [name for name, score in scores.items() if score == max(scores.values())]


def tally(ledger: Ledger) -> dict[str, int]:
    """Games won this evening, counting this one once it is over. A tie counts for each."""
    won = winners(ledger) if ledger.over else []
    earlier = ledger.party.wins
    names = [*ledger.standings().scores, *(name for name in earlier if earlier[name])]
    return {name: earlier.get(name, 0) + (name in won) for name in names}


def open_calls(ledger: Ledger) -> list[Call]:
    """Takes that wait for the host to say whether they were sets, or whose."""
    takes = [call for call in ledger.calls if call.take]
    return [call for call in takes if _is_open(call, bool(ledger.players), is_latest=call is takes[-1])]


def _is_open(call: Call, has_players: bool, is_latest: bool) -> bool:
    was_just_checking = call.is_only_pointed and not (call.won or call.player or is_latest)
    if was_just_checking or call.bar:
        return False
    if call.outcome is Outcome.UNSURE:
        return bool(call.out) or call.is_only_pointed
    counts = call.won or (call.outcome is Outcome.NOT_SET and call.rules.penalty != "none")
    return has_players and counts and not call.player


def final_result(ledger: Ledger, time: float, last_table: Sequence[Card] | None = None) -> GameOver:
    """A `last_table`, given when the deck is used up, must sum to zero."""
    adds_up = not broken_features(last_table) if last_table is not None and ledger.variant.sums_to_zero else None
    return GameOver(time=time, scores=ledger.standings().scores, winners=tuple(winners(ledger)), adds_up=adds_up)
