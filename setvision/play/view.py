"""The one view of a game that every screen draws. It says what to show, what to ask and what may be done."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING, Literal

from setvision.game.cards import Card, Shape, edition_of
from setvision.game.variants import Variant
from setvision.geometry import Point, Quad
from setvision.play.actions import ACTIONS
from setvision.play.camera_health import CameraState
from setvision.referee import announcing
from setvision.referee.banner import banner
from setvision.referee.calls import Bar, Call
from setvision.referee.first_touch import claimants, first_touch
from setvision.referee.judging import is_secret
from setvision.referee.ledger import Ledger
from setvision.referee.party import Party
from setvision.referee.referee import Referee
from setvision.referee.results import open_calls, tally, winners
from setvision.table.events import Announcement, Buzz, Event, Notice, Outcome, Take, Topic, WrongCall, announcement_of
from setvision.table.naming import red_name
from setvision.tracking.state import TableState
from setvision.watching.aiming import aiming_status

if TYPE_CHECKING:
    from setvision.play.game import Game

Phase = Literal["waiting", "playing", "paused", "over"]

_SAYINGS_KEPT = 6


@dataclass(frozen=True)
class PlayerView:
    """`seat` is in fractions of the picture, and the computer has none. `waits` is the handicap's seconds to go."""

    name: str
    score: int
    wins: int
    sitting_out: bool
    seat: Point | None
    waits: int
    lost_buzz: bool
    """Their buzz was cancelled, and nobody has buzzed or taken since."""
    won: bool
    """This game, with points, and with nothing left to settle. Nobody cheers for the computer."""


@dataclass(frozen=True)
class Question:
    """Something that only the host can answer: whether a take was good, or whose it was."""

    kind: Literal["was-set", "whose"]
    call: int
    text: str
    may_be_checking: bool

    @property
    def id(self) -> str:
        return f"{self.kind}-{self.call}"


@dataclass(frozen=True)
class Contest:
    """A won take that others may claim, having reached its cards no later than its taker."""

    finding: str
    claimants: tuple[str, ...]


@dataclass(frozen=True)
class CallView:
    """A player's score is the sum of the `points` of their calls. `overrules` are those that make sense for it."""

    number: int
    player: str | None
    outcome: Outcome
    points: int
    cards: tuple[Card, ...]
    said: Announcement
    question: Question | None
    overrules: tuple[Outcome, ...]
    changed: bool
    """The host has given it to another player, or overruled the camera."""
    has_replay: bool
    is_secret: bool = False
    """Nothing then shows its cards, or whether they were a set."""
    contest: Contest | None = None


@dataclass(frozen=True)
class Undoable:
    """`what` is as in "Ada's turn". No two things in a game have the same `id`."""

    what: str
    id: str


@dataclass(frozen=True, kw_only=True)
class GameView:
    """`table` holds the cards: show it to hosts only."""

    game: str
    started: bool
    phase: Phase
    banner: Announcement
    said: tuple[tuple[int, Announcement], ...]
    """The latest announcements, with numbers that grow, so that a screen sounds each once."""
    warnings: tuple[str, ...]
    camera: CameraState
    camera_fault: Announcement | None
    """Unless the banner says it."""
    players: tuple[PlayerView, ...]
    lineup: Party
    """Who plays from now on, and by what rules. After the end it may differ from `players`."""
    holder: str | None
    calls: tuple[CallView, ...]
    allowed: frozenset[str]
    """Names of the actions that make sense now."""
    undo: Undoable | None
    deck: str
    variant: Variant
    joined: bool
    red: str
    angular: Shape
    last_card: Card | None
    """The one that lay face down, once the game is over."""
    put_back: tuple[Quad, ...]
    """Where refused cards lay, in the frame's pixels."""
    marked: tuple[int, ...]
    """Ids of the cards to mark: a hint, or won cards that are to be taken away."""
    area_chosen: bool
    keeps_film: bool
    results: tuple[str | None, ...]
    """Of the evening's games in order, with None for one that is under way."""
    time: float
    """Seconds of play, without pauses."""
    table: TableState
    aiming: str
    is_slow: bool
    """Frames come too seldom to tell whose hand took the cards."""

    @property
    def questions(self) -> tuple[Question, ...]:
        """Newest first, so that the one shown is about the ruling shown."""
        return tuple(call.question for call in reversed(self.calls) if call.question)

    @property
    def question_ids(self) -> list[str]:
        """What a screen may still answer. An Undo button asks a question too."""
        return [each.id for each in (*self.questions, self.undo) if each]


class Viewer:
    """Keeps the view up to date. It holds what only screens care about."""

    def __init__(self) -> None:
        self._said: deque[tuple[int, Announcement]] = deque(maxlen=_SAYINGS_KEPT)
        self._numbers = count(1)
        self.start_again()

    def start_again(self) -> None:
        self._said_at = -math.inf
        self._calls: tuple[CallView, ...] | None = None
        self._lost_buzz: str | None = None

    def hear(self, events: Sequence[Event], referee: Referee) -> None:
        self._calls = None
        for event in events:
            if isinstance(event, Notice) and event.topic is Topic.BUZZ_DROPPED:
                self._lost_buzz = event.player
            elif isinstance(event, Buzz) or event.name == "deal":
                self._lost_buzz = None
            if said := announcement_of(event):
                self._said.append((next(self._numbers), said))
                self._said_at = referee.frame_time

    def view(self, game: Game) -> GameView:
        referee, ledger, camera, table, done = game.referee, game.ledger, game.camera, game.table, game.referee.undoable
        if self._calls is None:
            self._calls = calls_of(ledger)
        is_unsaid = referee.halt is not camera.fault and not ledger.over
        return GameView(
            game=game.id,
            started=not referee.opening.awaits_host or bool(ledger.over),
            phase="over" if ledger.over else "paused" if referee.halt else "playing" if referee.begun else "waiting",
            banner=banner(referee, self._said[-1][1] if self._said else None, referee.frame_time - self._said_at),
            said=tuple(self._said),
            warnings=game.warnings,
            camera=camera.state,
            camera_fault=announcing.about_halt(camera.fault) if camera.fault and is_unsaid else None,
            players=self._players(referee),
            lineup=ledger.lineup,
            holder=referee.buzzers.holder,
            calls=self._calls,
            allowed=frozenset(name for name, action in ACTIONS.items() if not action.refusal(game)),
            undo=Undoable(announcing.step_name(done.step, done.call), f"undo-{done.event}") if done else None,
            deck=announcing.deck_sentence(referee.deck_left),
            variant=ledger.variant,
            joined=ledger.joined,
            red=ledger.red if ledger.table else ledger.rules.colour_name or red_name(table.cards) or "red",
            angular=edition_of(ledger.shown),
            last_card=ledger.over.last_card if ledger.over else None,
            put_back=_put_back(ledger),
            marked=_marked(referee),
            area_chosen=game.evening.area is not None,
            keeps_film=game.evening.keeps_film,
            results=(*game.earlier_results, announcing.result_sentence(ledger) if ledger.over else None),
            time=ledger.clock.played_by(referee.now),
            table=table,
            aiming=aiming_status(table, camera.is_slow),
            is_slow=camera.is_slow,
        )

    def _players(self, referee: Referee) -> tuple[PlayerView, ...]:
        ledger = referee.ledger
        standings, wins = ledger.standings(), tally(ledger)
        waits = {} if ledger.over else ledger.waits_at(referee.now)
        best = winners(ledger) if ledger.over and not open_calls(ledger) else []
        return tuple(
            PlayerView(
                name,
                score,
                wins[name],
                name in standings.sitting_out,
                ledger.seats.get(name),
                math.ceil(waits.get(name, 0)),
                name == self._lost_buzz,
                name in best and score > 0 and name in ledger.seats,
            )
            for name, score in standings.scores.items()
        )


def calls_of(ledger: Ledger) -> tuple[CallView, ...]:
    questions = {call.number: _question(call, ledger) for call in open_calls(ledger)}
    return tuple(_call_view(call, ledger, questions.get(call.number)) for call in ledger.calls)


def _contest(call: Call, ledger: Ledger) -> Contest | None:
    if not (call.take and call.won and call.player == call.take.player):
        return None
    others = tuple(name for name in claimants(call.take) if name != call.player and name in ledger.players)
    return Contest(first_touch(call.take).sentence, others) if others else None


def _call_view(call: Call, ledger: Ledger, question: Question | None) -> CallView:
    said = announcing.about_call(call, ledger)
    overrules = tuple(outcome for outcome in call.fair_outcomes if _would_change(call, outcome))
    is_overruled = call.take is not None and {call.take.verdict, call.outcome.value} == {"set", "not-set"}
    changed, has_replay = bool(call.moved_from) or is_overruled, isinstance(call.made, Take | WrongCall)
    view = CallView(
        call.number, call.player, call.outcome, call.points, call.cards, said, question, overrules, changed, has_replay
    )
    if is_secret(call, ledger) and call.outcome is not Outcome.VOID:
        view = replace(view, outcome=Outcome.EARLY, overrules=(Outcome.SET, Outcome.VOID))
    if is_secret(call, ledger):
        return replace(view, cards=(), is_secret=True)
    return replace(view, contest=_contest(call, ledger))


def _would_change(call: Call, outcome: Outcome) -> bool:
    if outcome is Outcome.BACK and not call.out:
        return False
    return outcome is not call.outcome or call.bar is Bar.WON_ALREADY


def _question(call: Call, ledger: Ledger) -> Question:
    text = announcing.open_question(call, ledger)
    return Question("was-set" if call.outcome is Outcome.UNSURE else "whose", call.number, text, call.is_only_pointed)


def _put_back(ledger: Ledger) -> tuple[Quad, ...]:
    takes = [(call.take, call.out) for call in ledger.calls.wanted_back() if call.take and not ledger.over]
    places = ((card, quad, out) for take, out in takes for card, quad in zip(take.cards, take.corners, strict=False))
    return tuple(quad for card, quad, out in places if quad and card in out)


def _marked(referee: Referee) -> tuple[int, ...]:
    owed = {card for call in referee.ledger.calls.owing() for card in call.owed}
    return tuple(seen.id for seen in referee.state.cards if seen.card in owed) or referee.prompts.hint
