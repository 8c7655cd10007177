"""What players and the host can do in play. Keys, buttons and the API all come here.

Each raises SetvisionError, with a sentence for the table, when it cannot be done.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from setvision.errors import SetvisionError
from setvision.game.cards import Card
from setvision.game.verdict import question_of
from setvision.referee.calls import Call
from setvision.referee.last_card import is_open_to_guesses
from setvision.referee.players import player_named
from setvision.referee.referee import Referee
from setvision.referee.results import final_result
from setvision.referee.rulings import ruled_already, ruling_on
from setvision.table import events as ev
from setvision.table.claims import judge_no_set
from setvision.table.events import Halt, Outcome
from setvision.table.naming import place_of
from setvision.table.seen import pick

_MOST_POINTS = 99


def start(referee: Referee) -> None:
    """Begin with the cards that lie there, once the table is in view."""
    referee.opening.allow()


def buzz(referee: Referee, player: str, pressed_at: float | None = None) -> bool:
    """True if this player now holds the table. Later buzzes are logged too, for a dispute.

    A buzz with `pressed_at`, on the clock of the frames, waits a moment for earlier ones that are still on their way.
    """
    player = _player_in_play(referee, player)
    referee.buzzers.press(player, referee.frame_time, pressed_at)
    referee.decide_buzzes()
    return referee.buzzers.holder == player


def claim_no_set(referee: Referee) -> None:
    """Answer "there is no set", without saying where one is."""
    referee.emit(_answer_to_claim(referee))


def ask_hint(referee: Referee) -> None:
    """Show one more card of a set, or say that there is none."""
    _check_running(referee)
    hint = referee.prompts.next_hint(referee.now) if _sees_all(referee) else None
    referee.emit(hint or _answer_to_claim(referee))


def point_at(referee: Referee, ids: Sequence[int], player: str | None = None) -> None:
    """Rule on cards where they lie. Picking them up afterwards is no second take."""
    _check_running(referee)
    ledger = referee.ledger
    if not len(ids) == len(set(ids)) == ledger.variant.take:
        raise SetvisionError(f"Choose {ledger.variant.take} different cards.")
    if not set(ids) <= {seen.id for seen in referee.stock.cards}:
        raise SetvisionError("One of those cards has left the table. Choose again.")
    cards = pick(referee.stock.cards, ids)
    if call := ruled_already(cards, ledger):
        raise SetvisionError(f"Those cards are take {call.number} already.")
    named = player and player_named(player, ledger.players)
    referee.decide_buzzes(at_once=True)
    holder = referee.buzzers.release()
    referee.emit(
        replace(ruling_on(cards, ledger, referee.now, player=named or holder, began=referee.now), pointed=True)
    )


def guess_last_card(referee: Referee, player: str, card: Card) -> None:
    """A right guess scores a point, and a wrong one is a wrong call."""
    player = _player_in_play(referee, player)
    if not is_open_to_guesses(referee.stock, referee.ledger):
        raise SetvisionError("There is no face-down card to name.")
    if referee.buzzers.holder == player:
        referee.buzzers.release()
    right = card == referee.last_card.card
    referee.emit(ev.Guess(time=referee.now, call=_next_number(referee), player=player, card=card, right=right))


def mark_wrong_call(referee: Referee, player: str) -> None:
    player = player_named(player, referee.ledger.players)
    if referee.buzzers.holder == player:
        referee.buzzers.release()
    referee.emit(ev.WrongCall(time=referee.now, player=player, call=_next_number(referee)))


def adjust(referee: Referee, player: str, points: int) -> None:
    """Give points, or with a negative number take them."""
    player = player_named(player, list(referee.ledger.standings().scores))
    if not isinstance(points, int) or not 0 < abs(points) <= _MOST_POINTS:
        raise SetvisionError(f"Give or take 1 to {_MOST_POINTS} points.")
    referee.emit(ev.Adjust(time=referee.now, player=player, call=_next_number(referee), points=int(points)))


def assign(referee: Referee, number: int, player: str) -> None:
    """Say whose take it was, and leave its ruling as it is."""
    _amend(referee, replace(call_numbered(referee, number), player=player_named(player, referee.ledger.players)))


def award(referee: Referee, number: int, player: str) -> None:
    """Settle "I was first". A wrong take stays wrong, and costs this player instead."""
    call = call_numbered(referee, number)
    theirs = replace(call, player=player_named(player, referee.ledger.players))
    was_wrong = isinstance(call.made, ev.WrongCall) or (call.take is not None and call.take.verdict == "not-set")
    if theirs.won or call.outcome in (Outcome.NOT_SET, Outcome.EARLY):
        _amend(referee, theirs)
    else:
        overrule(referee, number, Outcome.NOT_SET if was_wrong and not call.won else Outcome.SET, player)


def overrule(referee: Referee, number: int, outcome: Outcome, player: str | None = None) -> None:
    """Rule that a take was a set, rule it wrong, void it, or ask for its cards back."""
    call = call_numbered(referee, number)
    if isinstance(call.made, ev.Adjust) and outcome not in (Outcome.SET, Outcome.VOID):
        raise SetvisionError("A point that the host gave or took can only be voided.")
    named = call.player if player is None else player_named(player, referee.ledger.players)
    _amend(referee, replace(call, outcome=outcome, player=named, awarded=outcome is Outcome.SET))


def undo(referee: Referee) -> None:
    """Undo the last thing done: a ruling, a change to one, a change of players, seats or rules, or the end."""
    if (done := referee.ledger.last_done) is None:
        raise SetvisionError("There is nothing to undo.")
    referee.emit(ev.Undo(time=referee.now, undid=done.step, call=done.call))
    if done.party:
        referee.prompts.start_again()


def pause(referee: Referee) -> None:
    if referee.ledger.over or not referee.begun:
        raise SetvisionError("The game is not running.")
    referee.set_halt(Halt.HOST)


def resume(referee: Referee) -> None:
    if referee.halt is Halt.HOST:
        referee.set_halt(None)


def end_game(referee: Referee) -> None:
    if not referee.ledger.over:
        referee.decide_buzzes(at_once=True)
        referee.buzzers.release()
        referee.emit(final_result(referee.ledger, referee.now))


def call_numbered(referee: Referee, number: int) -> Call:
    if not isinstance(number, int) or not 1 <= number <= len(referee.ledger.calls):
        raise SetvisionError(f"There is no take {number}.")
    return referee.ledger.calls[number - 1]


def _next_number(referee: Referee) -> int:
    return len(referee.ledger.calls) + 1


def _check_running(referee: Referee) -> None:
    if referee.ledger.over:
        raise SetvisionError("The game is over.")
    if referee.halt:
        raise SetvisionError("The game is paused. Wait until it goes on.")
    if not (referee.begun and referee.is_dealt):
        raise SetvisionError("The game has not begun. Wait for the deal.")


def _player_in_play(referee: Referee, name: str) -> str:
    player = player_named(name, referee.ledger.players)
    _check_running(referee)
    if player in referee.ledger.standings().sitting_out:
        raise SetvisionError(f"{player} is sitting out until the next {referee.ledger.variant.noun} is taken.")
    return player


def _sees_all(referee: Referee) -> bool:
    state = referee.state
    has_unknown_back = len(state.face_down) > len(referee.last_card.lying(state))
    return referee.is_running and state.is_current and not (state.hidden or has_unknown_back)


def _answer_to_claim(referee: Referee) -> ev.Claim:
    if not _sees_all(referee):
        return ev.Claim(time=referee.now, verdict="unsure", advice="hands-away")
    cards = referee.stock.cards
    ruling = judge_no_set(cards, variant=referee.ledger.variant)
    if ruling.verdict == "has-set":
        return ev.Claim(time=referee.now, verdict="has-set")
    if ruling.verdict == "no-set":
        claim = ev.Claim(time=referee.now, verdict="no-set")
        is_complete = referee.stock.is_full() and not (referee.is_taking or referee.ledger.calls.wanted_back())
        return claim if referee.deck_left == 0 else replace(claim, advice="deal" if is_complete else "finish-deal")
    question = question_of(ruling)
    place = place_of(pick(cards, [question.card_id])[0], cards) if question else ""
    return ev.Claim(time=referee.now, verdict="unsure", advice="look", place=place)


def _amend(referee: Referee, call: Call) -> None:
    before = referee.ledger.calls[call.number - 1]
    if call.won and not before.won and (rival := referee.ledger.calls.winner_of(call.sure_cards, call.number)):
        raise SetvisionError(f"One of those cards was won in take {rival}. Void that one first.")
    if call != before:
        referee.emit(
            ev.Amend(time=referee.now, call=call.number, outcome=call.outcome, player=call.player, awarded=call.awarded)
        )
