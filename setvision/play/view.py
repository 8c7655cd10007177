"""The one view of a game that every screen draws. It says what to show, what to ask and what may be done."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from setvision.game.cards import Card
from setvision.game.variants import Variant
from setvision.geometry import Point, Quad
from setvision.play.camera_health import CameraState
from setvision.referee.announcing import Announcement
from setvision.referee.rules import HouseRules
from setvision.table.events import Outcome
from setvision.tracking.state import TableState

Phase = Literal["waiting", "playing", "paused", "over"]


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
