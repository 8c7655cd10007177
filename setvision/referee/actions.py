"""What players and the host can do. The window's keys and the page's buttons both come here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from setvision.errors import SetvisionError
from setvision.geometry import Point
from setvision.referee.ledger import Call, Outcome
from setvision.referee.referee import Referee
from setvision.referee.results import final_result, setup_event
from setvision.referee.rules import checked_players
from setvision.referee.seats import on_border, spaced_seats
from setvision.table.claims import judge_no_set


def buzz(referee: Referee, player: str) -> bool:
    """True if this player now holds the table. Later buzzes are logged too, for a dispute."""
    _check_player(referee, player)
    if referee.ledger.over or referee.paused:
        raise SetvisionError("The game is not running.")
    if player in referee.ledger.standings().sitting_out:
        raise SetvisionError(f"{player} is sitting out until the next set is taken.")
    if referee.buzzers.holder == player:
        return True
    first = referee.buzzers.press(player, referee.state.time)
    referee.emit("buzz", player=player, first=first)
    return first


def claim_no_set(referee: Referee) -> None:
    """Answer "there is no set", without saying where one is."""
    state = referee.state
    if state.hidden or not state.is_current:
        verdict, reason = "unsure", "I cannot see every card. Take your hands away and ask again."
    else:
        ruling = judge_no_set(state.cards, "look at it")
        verdict, reason = ruling.verdict, ruling.reason
        if verdict == "no-set" and referee.deck_left != 0:
            reason += " Deal three more." if referee.deal_is_complete else " Finish the deal."
    referee.emit("claim", verdict=verdict, reason=reason)


def mark_wrong_call(referee: Referee, player: str) -> None:
    _check_player(referee, player)
    if referee.buzzers.holder == player:
        referee.buzzers.release()
    referee.emit(
        "wrong-call", player=player, call=len(referee.ledger.calls) + 1, reason="A set was called and not taken."
    )


def assign(referee: Referee, number: int, player: str) -> None:
    """Say whose take it was, and leave its ruling as it is."""
    _check_player(referee, player)
    _amend(referee, replace(_call(referee, number), player=player))


def overrule(referee: Referee, number: int, outcome: Outcome, player: str | None = None) -> None:
    """Award a take as a set, rule it wrong, void it, or ask for its cards back."""
    call = _call(referee, number)
    if player is not None:
        _check_player(referee, player)
    _amend(referee, replace(call, outcome=outcome, player=player or call.player, awarded=outcome is Outcome.SET))


def undo(referee: Referee) -> None:
    if not referee.ledger.can_undo:
        raise SetvisionError("There is nothing to undo.")
    referee.emit("undo")


def end_game(referee: Referee) -> None:
    if not referee.ledger.over:
        referee.buzzers.release()
        referee.record(final_result(referee.ledger, referee.state.time, None))


def move_seat(referee: Referee, player: str, towards: Point) -> None:
    _check_player(referee, player)
    referee.record(
        setup_event(referee.ledger, referee.state.time, seats={**referee.ledger.seats, player: on_border(towards)})
    )


def set_players(referee: Referee, names: Sequence[str]) -> None:
    """Name the players in seat order, which spaces their seats evenly again."""
    players, rules = checked_players(names), referee.ledger.rules
    rules = replace(rules, handicap={name: wait for name, wait in rules.handicap.items() if name in players})
    referee.record(
        setup_event(
            referee.ledger,
            referee.state.time,
            players=list(players),
            seats=spaced_seats(players),
            rules=rules.to_json(),
        )
    )


def set_rules(referee: Referee, settings: Mapping[str, object]) -> None:
    rules = referee.ledger.rules.changed(settings)
    rules.check_players(referee.ledger.players)
    referee.record(setup_event(referee.ledger, referee.state.time, rules=rules.to_json()))


def _check_player(referee: Referee, player: str) -> None:
    if player not in referee.ledger.players:
        raise SetvisionError(f'There is no player called "{player}".')


def _call(referee: Referee, number: int) -> Call:
    if not 1 <= number <= len(referee.ledger.calls):
        raise SetvisionError(f"There is no take {number}.")
    return referee.ledger.calls[number - 1]


def _amend(referee: Referee, call: Call) -> None:
    referee.emit("amend", call=call.number, outcome=call.outcome.value, player=call.player, awarded=call.awarded)
