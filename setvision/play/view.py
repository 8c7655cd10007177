"""The one view of a game that every screen draws. It says what to show, what to ask and what may be done."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from setvision.game.cards import Card
from setvision.game.variants import Variant
from setvision.geometry import Point, Quad
from setvision.play.camera_health import CameraState
from setvision.referee.announcing import Announcement, about_call, open_question
from setvision.referee.last_card import is_open_to_guesses
from setvision.referee.ledger import Ledger
from setvision.referee.referee import Referee
from setvision.referee.results import open_calls, tally
from setvision.referee.rules import HouseRules
from setvision.table.events import Halt, Outcome
from setvision.tracking.state import TableState

Phase = Literal["waiting", "playing", "paused", "over"]

_ALWAYS_ALLOWED = ("set_players", "add_player", "set_rules", "set_joined")
_WITH_PLAYERS = ("rename_player", "remove_player", "move_seat", "adjust", "mark_wrong_call")


@dataclass(frozen=True)
class PlayerView:
    """`seat` is in fractions of the picture. The computer has none."""

    name: str
    score: int
    wins: int
    sitting_out: bool
    seat: Point | None


@dataclass(frozen=True)
class Question:
    """Something that only the host can answer: whether a take was good, or whose it was."""

    kind: Literal["was-set", "whose"]
    call: int
    text: str


@dataclass(frozen=True)
class CallView:
    """A player's score is the sum of the `points` of their calls."""

    number: int
    time: float
    player: str | None
    outcome: Outcome
    points: int
    cards: tuple[Card, ...]
    said: Announcement
    question: Question | None


@dataclass(frozen=True)
class GameSummary:
    """One of the evening's games, numbered from 1."""

    number: int
    over: bool
    result: str


@dataclass(frozen=True, kw_only=True)
class GameView:
    """`version` grows when any field changes, but for the last four. `table` holds the cards: show it to hosts only."""

    phase: Phase
    banner: Announcement
    said: tuple[tuple[int, Announcement], ...]
    """The latest announcements, with numbers that grow, so that a screen sounds each once."""
    warnings: tuple[str, ...]
    camera: CameraState
    players: tuple[PlayerView, ...]
    holder: str | None
    seconds_left: int
    calls: tuple[CallView, ...]
    allowed: frozenset[str]
    """Names of the actions that can be done now, and "next_game"."""
    undo: str | None
    """What Undo would undo, as in "take 3"."""
    deck: str
    rules: HouseRules
    joined: bool
    red: str
    put_back: tuple[Quad, ...]
    """Where refused cards lay, in the frame's pixels."""
    marked: tuple[int, ...]
    """Ids of the cards to mark: a hint, or won cards that are to be taken away."""
    area_chosen: bool
    keeps_film: bool
    has_record: bool
    games: tuple[GameSummary, ...]
    version: int = field(default=0, compare=False)
    time: float = field(compare=False)
    table: TableState = field(compare=False)
    aiming: str = field(compare=False)

    @property
    def variant(self) -> Variant:
        return self.rules.played

    @property
    def questions(self) -> tuple[Question, ...]:
        """Oldest first."""
        return tuple(call.question for call in self.calls if call.question)


def phase_of(referee: Referee) -> Phase:
    if referee.ledger.over:
        return "over"
    if referee.halt:
        return "paused"
    return "playing" if referee.begun else "waiting"


def players_of(ledger: Ledger) -> tuple[PlayerView, ...]:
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


def allowed_of(referee: Referee) -> frozenset[str]:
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


def put_back_of(ledger: Ledger) -> tuple[Quad, ...]:
    takes = [(call.take, call.out) for call in ledger.calls.wanted_back() if call.take and not ledger.over]
    return tuple(
        outline for take, out in takes for card, outline in zip(take.cards, take.corners, strict=False) if card in out
    )


def marked_of(referee: Referee) -> tuple[int, ...]:
    owed = {card for call in referee.ledger.calls.owing() for card in call.owed}
    return tuple(seen.id for seen in referee.state.cards if seen.card in owed) or referee.prompts.hint
