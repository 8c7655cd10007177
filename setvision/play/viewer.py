"""Keeps a game's view up to date."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from setvision.geometry import Quad
from setvision.play.camera_health import CameraHealth
from setvision.play.view import CallView, GameSummary, GameView, Phase, PlayerView, Question
from setvision.referee.announcing import (
    Announcement,
    about_call,
    about_event,
    about_halt,
    about_result,
    deck_sentence,
    open_question,
    step_name,
)
from setvision.referee.banner import banner
from setvision.referee.last_card import is_open_to_guesses
from setvision.referee.ledger import Ledger
from setvision.referee.referee import Referee
from setvision.referee.results import open_calls, tally
from setvision.table.events import Event, Halt, Outcome
from setvision.table.naming import red_name
from setvision.tracking.state import TableState
from setvision.watching.aiming import aiming_status

_SAYINGS_KEPT = 6
_ALWAYS_ALLOWED = ("set_players", "add_player", "set_rules", "set_joined")
_WITH_PLAYERS = ("rename_player", "remove_player", "move_seat", "adjust", "mark_wrong_call")


class Viewer:
    """It holds what only screens care about: the latest announcements, the switches and the earlier games' results."""

    def __init__(self, has_record: bool, area_chosen: bool) -> None:
        self.has_record, self.area_chosen, self.keeps_film = has_record, area_chosen, False
        self._said: deque[tuple[int, Announcement]] = deque(maxlen=_SAYINGS_KEPT)
        self._said_at, self._numbers = -math.inf, count(1)
        self._results: list[str] = []
        self._calls: tuple[CallView, ...] | None = None
        self._last: GameView | None = None

    def hear(self, events: Sequence[Event], referee: Referee) -> None:
        self._calls = None
        for said in filter(None, (about_event(event, referee.ledger) for event in events)):
            self._said.append((next(self._numbers), said))
            self._said_at = referee.frame_time

    def close_game(self, ledger: Ledger) -> None:
        self._results.append(about_result(ledger).detail)
        self._said_at = -math.inf

    def view(self, referee: Referee, table: TableState, camera: CameraHealth, warnings: Sequence[str]) -> GameView:
        ledger = referee.ledger
        if self._calls is None:
            self._calls = calls_of(ledger)
        if camera.fault and referee.halt is not camera.fault and not ledger.over:  # Else the banner says it.
            warnings = [about_halt(camera.fault).headline, *warnings]
        earlier = (GameSummary(number, True, result) for number, result in enumerate(self._results, 1))
        result = about_result(ledger).detail if ledger.over else ""
        view = GameView(
            phase=_phase(referee),
            banner=banner(referee, self._said[-1][1] if self._said else None, referee.frame_time - self._said_at),
            said=tuple(self._said),
            warnings=tuple(warnings),
            camera=camera.state,
            players=_players(ledger),
            holder=referee.buzzers.holder,
            seconds_left=round(referee.buzzers.seconds_left(referee.frame_time)),
            calls=self._calls,
            allowed=_allowed(referee),
            undo=step_name(done.step, done.call, ledger) if (done := ledger.last_done) else None,
            deck=deck_sentence(referee.deck_left),
            rules=ledger.rules,
            joined=ledger.joined,
            red=ledger.red if ledger.table else ledger.rules.colour_name or red_name(table.cards) or "red",
            put_back=_put_back(ledger),
            marked=_marked(referee),
            area_chosen=self.area_chosen,
            keeps_film=self.keeps_film,
            has_record=self.has_record,
            games=(*earlier, GameSummary(len(self._results) + 1, bool(ledger.over), result)),
            time=ledger.over.time if ledger.over else referee.now,
            table=table,
            aiming=aiming_status(table, table.size_wh, ledger.variant),
        )
        self._last = replace(view, version=self._last.version + (view != self._last) if self._last else 1)
        return self._last


def _phase(referee: Referee) -> Phase:
    if referee.ledger.over:
        return "over"
    if referee.halt:
        return "paused"
    return "playing" if referee.begun else "waiting"


def _players(ledger: Ledger) -> tuple[PlayerView, ...]:
    standings, wins = ledger.standings(), tally(ledger)
    return tuple(
        PlayerView(name, score, wins[name], name in standings.sitting_out, ledger.seats.get(name))
        for name, score in standings.scores.items()
    )


def calls_of(ledger: Ledger) -> tuple[CallView, ...]:
    questions = {
        call.number: Question(
            "was-set" if call.outcome is Outcome.UNSURE else "whose", call.number, open_question(call, ledger)
        )
        for call in open_calls(ledger)
    }
    return tuple(
        CallView(
            call.number,
            call.time,
            call.player,
            call.outcome,
            call.points,
            call.cards,
            about_call(call, ledger),
            questions.get(call.number),
        )
        for call in ledger.calls
    )


def _allowed(referee: Referee) -> frozenset[str]:
    ledger = referee.ledger
    in_play = referee.is_running and referee.is_dealt
    when = {
        _ALWAYS_ALLOWED: True,
        _WITH_PLAYERS: ledger.players,
        ("assign", "award", "overrule"): ledger.calls,
        ("buzz", "ask_hint", "point_at"): in_play,
        ("guess_last_card",): in_play and is_open_to_guesses(referee.stock, ledger),
        ("claim_no_set",): referee.begun and not ledger.over,
        ("start",): not (referee.begun or ledger.over) and referee.opening.is_held_up,
        ("pause",): referee.begun and not ledger.over and referee.halt is not Halt.HOST,
        ("resume",): referee.halt is Halt.HOST and not ledger.over,
        ("undo",): ledger.last_done,
        ("end_game",): not ledger.over,
        ("next_game",): ledger.over,
    }
    return frozenset(name for names, condition in when.items() if condition for name in names)


def _put_back(ledger: Ledger) -> tuple[Quad, ...]:
    takes = [(call.take, call.out) for call in ledger.calls.wanted_back() if call.take and not ledger.over]
    return tuple(
        outline for take, out in takes for card, outline in zip(take.cards, take.corners, strict=False) if card in out
    )


def _marked(referee: Referee) -> tuple[int, ...]:
    owed = {card for call in referee.ledger.calls.owing() for card in call.owed}
    return tuple(seen.id for seen in referee.state.cards if seen.card in owed) or referee.prompts.hint
