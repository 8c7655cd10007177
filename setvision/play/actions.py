"""The one list of what players and the host can do. The page, the window and the API are all made from it.

An action has its function's name and arguments. While a guard says why it makes no sense, no screen offers it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from inspect import signature
from numbers import Real
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, get_type_hints

from setvision.errors import SetvisionError
from setvision.game.cards import Card
from setvision.game.typed import worded
from setvision.game.verdict import question_of
from setvision.referee.announcing import about_halt
from setvision.referee.calls import Call
from setvision.referee.judging import ruled_already, ruling_on
from setvision.referee.party import Party
from setvision.referee.players import COMPUTER, checked_players, matching, player_named
from setvision.referee.referee import Referee
from setvision.referee.results import final_result
from setvision.referee.seats import on_border, seated
from setvision.table import events as ev
from setvision.table.events import Halt, Outcome
from setvision.table.fields import reader_for
from setvision.table.naming import part_of_picture, place_of
from setvision.table.seen import pick
from setvision.wording import counted, listed

if TYPE_CHECKING:
    from setvision.play.game import Game

Arguments = ParamSpec("Arguments")
Guard = Callable[["Game"], str | None]

_MOST_POINTS = 99
_OUTCOMES = (Outcome.SET, Outcome.NOT_SET, Outcome.VOID, Outcome.BACK)


@dataclass(frozen=True)
class Action(Generic[Arguments]):
    """Calling it raises SetvisionError, with a sentence for the table, when it cannot be done."""

    function: Callable[Concatenate[Game, Arguments], None]
    guards: Sequence[Guard]
    players: Callable[[Game], Sequence[str]]
    """Whom its `player` argument may name."""
    otherwise: Callable[[Game, str], None]
    """It is given a guard's reason."""
    needs_watcher: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    def refusal(self, game: Game) -> str | None:
        return next(filter(None, (guard(game) for guard in self.guards)), None)

    def arguments_in(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """Its arguments, from JSON. Raises LookupError, TypeError or ValueError where they are wrong."""
        hints = get_type_hints(self.function, localns={"Game": object})
        _, *parameters = signature(self.function).parameters.values()
        wanted = [each.name for each in parameters if each.name in fields or each.default is each.empty]
        return {name: reader_for(hints[name])(fields[name]) for name in wanted}

    def __call__(self, game: Game, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
        """A mistake in the arguments is named before any guard is asked."""
        bound = signature(self.function).bind(game, *arguments, **keywords)
        given = bound.arguments
        if "outcome" in given and given["outcome"] not in _OUTCOMES:
            raise SetvisionError(f'The outcome must be {listed(_OUTCOMES, "or")}, not "{given["outcome"]}".')
        if "call" in given and not (isinstance(given["call"], int) and 1 <= given["call"] <= len(game.ledger.calls)):
            raise SetvisionError(f"There is no take {given['call']}.")
        if "player" in given and given["player"] is not bound.signature.parameters["player"].default:
            given["player"] = player_named(given["player"], self.players(game))
        if reason := self.refusal(game):
            self.otherwise(game, reason)
        else:
            self.function(*bound.args, **bound.kwargs)


ACTIONS: dict[str, Action[...]] = {}


def _refuse(_: Game, reason: str) -> None:
    raise SetvisionError(reason)


def _let_be(_: Game, __: str) -> None:
    """A second tap finds it done already."""


def _say_why(game: Game, reason: str) -> None:
    game.referee.emit(ev.Claim(time=game.referee.now, verdict="unsure", advice="not-now", reason=reason))


def _in_lineup(game: Game) -> Sequence[str]:
    return game.ledger.lineup.players


def _action(
    *guards: Guard,
    players: Callable[[Game], Sequence[str]] = lambda game: game.ledger.players,
    otherwise: Callable[[Game, str], None] = _refuse,
    needs_watcher: bool = False,
) -> Callable[[Callable[Concatenate[Game, Arguments], None]], Action[Arguments]]:
    def listing(function: Callable[Concatenate[Game, Arguments], None]) -> Action[Arguments]:
        ACTIONS[function.__name__] = action = Action(function, guards, players, otherwise, needs_watcher)
        return action

    return listing


def _needs(holds: Callable[[Game], object], reason: str) -> Guard:
    return lambda game: None if holds(game) else reason


def _not_paused(game: Game) -> str | None:
    halt = game.referee.halt
    return "The game is paused. Wait until it goes on." if halt is Halt.HOST else halt and str(about_halt(halt))


_NOT_OVER = _needs(lambda game: not game.ledger.over, "The game is over.")
_BEGUN = _needs(lambda game: game.referee.begun, "The game has not begun. Wait for the deal.")
_DEALT = _needs(lambda game: game.referee.is_dealt, "The game has not begun. Wait for the deal.")
_RUNNING = (_NOT_OVER, _not_paused, _BEGUN, _DEALT)
_HAS_PLAYERS = _needs(lambda game: game.ledger.players, "This game has no players.")
_HAS_LINEUP = _needs(_in_lineup, "This game has no players.")
_HAS_CALLS = _needs(lambda game: game.ledger.calls, "No cards have been taken yet.")


# What players do.


@_action(*_RUNNING)
def buzz(game: Game, player: str, pressed_at: float | None = None) -> None:
    """The first buzz holds the table, and gets the next take.

    One with `pressed_at`, on the clock of the frames, waits a moment for earlier ones that are still on their way.
    """
    referee = _with_player_in_play(game, player)
    if wait := game.ledger.waits_at(referee.now).get(player):
        raise SetvisionError(f"{player} must wait {counted(math.ceil(wait), 'more second')}. It costs nothing.")
    referee.buzzers.press(player, referee.frame_time, pressed_at)
    referee.decide_buzzes()


@_action(_NOT_OVER, _not_paused, _BEGUN, otherwise=_say_why)
def claim_no_set(game: Game) -> None:
    """Answer "there is no set", without saying where one is."""
    game.referee.emit(_answer_to_claim(game.referee))


@_action(*_RUNNING, _needs(lambda game: game.referee.last_card.may_be_guessed, "There is no face-down card to name."))
def guess(game: Game, player: str, card: Card | str) -> None:
    """Name the face-down last card. A right guess scores a point, and a wrong one is a wrong call."""
    named, referee = worded(card).card, _with_player_in_play(game, player)
    right = named == referee.last_card.card
    referee.emit(ev.Guess(time=referee.now, call=_open_call(game, player), player=player, card=named, right=right))


# The host's rulings.


@_action(*_RUNNING)
def hint(game: Game) -> None:
    """Show one more card of a set, or say that there is none."""
    referee = game.referee
    given = None if _blind_spot(referee) else referee.prompts.next_hint(referee.now)
    referee.emit(given or _answer_to_claim(referee))


@_action(*_RUNNING)
def point_at(game: Game, ids: Sequence[int], player: str | None = None) -> None:
    """Rule on the cards with these ids where they lie. Picking them up afterwards is no second take."""
    referee, ledger = game.referee, game.ledger
    if not len(ids) == len(set(ids)) == ledger.variant.take:
        raise SetvisionError(f"Choose {ledger.variant.take} different cards.")
    if not set(ids) <= {seen.id for seen in referee.stock.cards}:
        raise SetvisionError("One of those cards has left the table. Choose again.")
    cards = pick(referee.stock.cards, ids)
    referee.decide_buzzes(at_once=True)
    player = player or referee.buzzers.holder
    if ruled_already(cards, ledger, player):
        raise SetvisionError("Those cards have been checked already.")
    _open_call(game, player)
    referee.drop_buzz()
    referee.emit(ruling_on(cards, ledger, referee.now, player=player, began=referee.now, pointed=True))


@_action(_NOT_OVER, _HAS_PLAYERS)
def wrong_call(game: Game, player: str) -> None:
    """A spoken call came to nothing."""
    game.referee.emit(ev.WrongCall(time=game.referee.now, player=player, call=_open_call(game, player)))


@_action(_HAS_PLAYERS, players=lambda game: list(game.ledger.standings().scores))
def adjust(game: Game, player: str, points: int) -> None:
    """Give points, or with a negative number take them."""
    if not isinstance(points, int) or not 0 < abs(points) <= _MOST_POINTS:
        raise SetvisionError(f"Give or take 1 to {_MOST_POINTS} points.")
    game.referee.emit(ev.Adjust(time=game.referee.now, player=player, call=_open_call(game), points=int(points)))


@_action(_HAS_CALLS, _HAS_PLAYERS)
def assign(game: Game, call: int, player: str) -> None:
    """Say whose take it was, and leave its ruling as it is."""
    _amend(game, replace(game.ledger.calls[call - 1], player=player))


@_action(_HAS_CALLS, _HAS_PLAYERS)
def award(game: Game, call: int, player: str) -> None:
    """Settle "I was first". A wrong take stays wrong, and costs this player instead."""
    made = game.ledger.calls[call - 1]
    theirs = replace(made, player=player)
    if theirs.won or made.outcome in (Outcome.NOT_SET, Outcome.EARLY):
        _amend(game, theirs)
    else:
        overrule(game, call, Outcome.NOT_SET if made.was_made_wrong and not made.won else Outcome.SET, player)


@_action(_HAS_CALLS)
def overrule(game: Game, call: int, outcome: str, player: str | None = None) -> None:
    """Rule a take "set" or "not-set", make it "void", or ask for its cards "back"."""
    made, ruled = game.ledger.calls[call - 1], Outcome(outcome)
    if ruled not in made.fair_outcomes:
        raise SetvisionError("No cards were taken, so you can only say that it did not count.")
    _amend(game, replace(made, outcome=ruled, player=player or made.player, awarded=ruled is Outcome.SET))


@_action(_needs(lambda game: game.referee.undoable, "There is nothing to undo."))
def undo(game: Game) -> None:
    """Undo the last thing done: a ruling, a change to one, a change of players, seats or rules, or the end."""
    referee = game.referee
    if done := referee.undoable:
        call = done.call.number if done.call else None
        referee.emit(ev.Undo(time=referee.now, undid=done.step, call=call, number=game.ledger.undos + 1))
        if done.party:
            referee.prompts.start_again()


# The course of the evening.


@_action(_NOT_OVER, _needs(lambda game: game.referee.opening.is_held_up, "It has begun."), otherwise=_let_be)
def start(game: Game) -> None:
    """Begin with the cards that lie there, once the table is in view."""
    game.referee.opening.allow(game.ledger.event_count)


@_action(_NOT_OVER, _BEGUN, _needs(lambda game: not game.ledger.on_hold, "The game is paused already."))
def pause(game: Game) -> None:
    """Stop the clock. Cards that are taken meanwhile score nothing, cost nothing, and go back."""
    game.referee.set_halt(Halt.HOST)


@_action(_NOT_OVER, _needs(lambda game: game.ledger.on_hold, "The game is not paused."), otherwise=_let_be)
def resume(game: Game) -> None:
    """Go on after `pause`."""
    game.referee.set_halt(None)


@_action(_NOT_OVER, otherwise=_let_be)
def end(game: Game) -> None:
    """End the game with the scores as they are."""
    referee = game.referee
    referee.decide_buzzes(at_once=True)
    referee.buzzers.release()
    referee.emit(final_result(game.ledger, referee.now))


@_action(_needs(lambda game: game.ledger.over, "The game is not over."), otherwise=_let_be, needs_watcher=True)
def next_game(game: Game) -> None:
    """The next game begins with a new deal, and its clock at zero."""
    game.move_on()


# Players and rules. After the end, these are for the next game only.


@_action()
def set_players(game: Game, players: Iterable[str]) -> None:
    """Whoever has played keeps their seat, their score and the spelling of their name."""
    ledger, lineup = game.ledger, game.ledger.lineup
    known = ledger.known_names
    names = [matching(name, known) or name for name in checked_players(players)]
    handicap = {name: wait for name, wait in lineup.rules.handicap.items() if name in names}
    _change(game, Party(seated(names, lineup.seats), replace(lineup.rules, handicap=handicap), lineup.wins))


@_action()
def add_player(game: Game, name: str) -> None:
    """They get the widest gap between the seats."""
    set_players(game, [*_in_lineup(game), name])


@_action(_HAS_LINEUP, players=_in_lineup)
def remove_player(game: Game, player: str) -> None:
    """Their calls stay, and count again if they come back."""
    set_players(game, [name for name in _in_lineup(game) if name != player])


@_action(_HAS_LINEUP, players=_in_lineup)
def rename_player(game: Game, player: str, name: str) -> None:
    """The score, the seat, the handicap and the buzzer go with the player."""
    ledger = game.ledger
    new = checked_players([*(other for other in _in_lineup(game) if other != player), name])[-1]
    replace(ledger.lineup.rules, handicap={}).for_players([new])
    if matching(new, [other for other in ledger.known_names if other != player]):
        raise SetvisionError(f'"{new}" has played this evening. Choose another name.')
    if new != player:
        game.referee.emit(ev.Rename(time=game.referee.now, player=player, to=new))


@_action(_HAS_LINEUP, players=_in_lineup)
def move_seat(game: Game, player: str, x: float, y: float) -> None:
    """Seat a player at the edge of the picture, towards this point in fractions of it."""
    if not all(isinstance(each, Real) and math.isfinite(each) for each in (x, y)):
        raise SetvisionError("A seat is a point in the picture.")
    lineup = game.ledger.lineup
    _change(game, replace(lineup, seats={**lineup.seats, player: on_border((x, y))}))


@_action()
def set_rules(game: Game, rules: Mapping[str, object]) -> None:
    """Change these rules from now on. Earlier calls keep what they were worth."""
    _change(game, replace(game.ledger.lineup, rules=game.ledger.lineup.rules.changed(rules)))


@_action(_NOT_OVER)
def set_joined(game: Game, on: bool) -> None:
    """Say whether the game had begun before the camera saw it."""
    _change(game, game.ledger.lineup, bool(on))


# The camera.


@_action(_needs(lambda game: game.watcher.state.cards, "No cards are in view."), needs_watcher=True)
def correct(game: Game, id: int, card: Card | str) -> None:
    """Say what the card with this id really is."""
    game.watcher.correct(id, worded(card).card)


@_action(needs_watcher=True)
def choose_area(game: Game, box: Sequence[float] | None) -> None:
    """Play only within (left, top, right, bottom), in fractions of the frame or in its pixels. None finds it again."""
    game.use_area(box)


@_action(_needs(lambda game: game.has_record, "The film is kept with the record, and this game has no record."))
def keep_film(game: Game, on: bool) -> None:
    """Store the frames with the record, from now on."""
    game.evening.keeps_film = bool(on)


def _with_player_in_play(game: Game, player: str) -> Referee:
    if player in game.ledger.standings().sitting_out:
        raise SetvisionError(f"{player} is sitting out until the next {game.ledger.variant.noun} is taken.")
    return game.referee


def _open_call(game: Game, player: str | None = None) -> int:
    """The number of the next call. It uses up this player's buzz."""
    if game.referee.buzzers.holder == player:
        game.referee.buzzers.release()
    return len(game.ledger.calls) + 1


def _blind_spot(referee: Referee) -> ev.Advice | None:
    state = referee.state
    if state.hidden or not state.is_current:
        return "hands-away"
    return "face-down" if len(state.face_down) > referee.last_card.explains_a_back(state) else None


def _answer_to_claim(referee: Referee) -> ev.Claim:
    unsure, table = ev.Claim(time=referee.now, verdict="unsure"), referee.stock.table(referee.state)
    if advice := _blind_spot(referee):
        return replace(unsure, advice=advice)
    ruling = table.judge_no_set()
    if ruling.verdict == "has-set":
        return replace(unsure, verdict="has-set")
    if ruling.verdict == "no-set":
        is_complete = referee.stock.is_full() and not (referee.is_taking or referee.ledger.calls.wanted_back())
        advice = None if referee.deck_left == 0 else "deal" if is_complete else "finish-deal"
        return replace(unsure, verdict="no-set", advice=advice)
    if question := question_of(ruling):
        return replace(unsure, advice="look", place=place_of(pick(table.cards, [question.card_id])[0], table.cards))
    if table.unread:
        return replace(unsure, advice="unread", place=part_of_picture(table.unread[0], table.size_wh))
    return replace(unsure, advice="look")


def _amend(game: Game, call: Call) -> None:
    calls = game.ledger.calls
    before = calls[call.number - 1]
    if call.won and not before.won and (rival := calls.winner_of(call.sure_cards, call.number)):
        raise SetvisionError(f"One of those cards was won in turn {rival}. First say that it did not count.")
    if call != before:
        now = game.referee.now
        game.referee.emit(
            ev.Amend(time=now, call=call.number, outcome=call.outcome, player=call.player, awarded=call.awarded)
        )


def _change(game: Game, party: Party, joined: bool | None = None) -> None:
    referee, ledger = game.referee, game.ledger
    party = replace(party, rules=party.rules.for_players(party.players))
    called = {call.by_computer for call in ledger.calls if call.player == COMPUTER and not ledger.over}
    if (True in called and COMPUTER in party.players) or (False in called and party.rules.computer_after):
        raise SetvisionError(f'"{COMPUTER}" has played in this game already.')
    before = ledger.lineup.as_setup(referee.now, ledger.joined)
    if (after := party.as_setup(referee.now, ledger.joined if joined is None else joined)) != before:
        referee.emit(replace(after, by_host=True))
        if after.rules != before.rules:
            referee.prompts.start_again()
