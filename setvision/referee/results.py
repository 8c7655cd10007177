"""How a game starts and ends: its set-up, its winners and the evening's tally."""

from __future__ import annotations

from collections.abc import Sequence

from setvision.game.solver import broken_features
from setvision.referee.ledger import Ledger, Outcome
from setvision.referee.rules import HouseRules
from setvision.referee.seats import spaced_seats
from setvision.table.seen import SeenCard
from setvision.tracking.events import Event, event
from setvision.wording import counted, listed

BAD_SUM = "The last cards do not add up: a take was wrong, or a card is lost or misread."


def first_setup(players: Sequence[str], rules: HouseRules, joined: bool = False) -> Event:
    rules.check_players(players)
    return setup_event(
        Ledger(), 0, players=list(players), seats=spaced_seats(players), rules=rules.to_json(), joined=joined
    )


def setup_event(ledger: Ledger, time: float, **changes: object) -> Event:
    """The ledger's set-up with some fields changed."""
    fields = {
        "players": list(ledger.players),
        "seats": ledger.seats,
        "rules": ledger.rules.to_json(),
        "wins": ledger.wins,
        "joined": ledger.joined,
    }
    return event("setup", time, **{**fields, **changes})


def winners(ledger: Ledger) -> list[str]:
    scores = ledger.standings().scores
    return [name for name, score in scores.items() if score == max(scores.values())]


def tally(ledger: Ledger) -> dict[str, int]:
    """Games won this evening, counting this one once it is over. A tie counts for each."""
    won = winners(ledger) if ledger.over and ledger.calls else []
    return {name: ledger.wins.get(name, 0) + (name in won) for name in ledger.players}


def result_sentence(ledger: Ledger) -> str:
    best = winners(ledger)
    if not best:
        return "Game over."
    points = counted(ledger.standings().scores[best[0]], "point")
    sentence = (
        f"Game over. {best[0]} wins with {points}."
        if len(best) == 1
        else f"Game over. {listed(best)} tie with {points}."
    )
    if open_calls := sum(
        call.outcome is Outcome.UNSURE or (call.outcome is Outcome.SET and not call.player) for call in ledger.calls
    ):
        sentence += f" {counted(open_calls, 'take')} still to be settled could change that."
    return sentence


def final_result(ledger: Ledger, time: float, last_table: Sequence[SeenCard] | None) -> Event:
    """The `game-over` event. A `last_table`, given when the deck is used up, must sum to zero."""
    adds_up = None if last_table is None else not broken_features(seen.card for seen in last_table)
    reason = result_sentence(ledger)
    if adds_up is False:
        reason += f" {BAD_SUM}"
    return event(
        "game-over", time, scores=ledger.standings().scores, winners=winners(ledger), adds_up=adds_up, reason=reason
    )
