"""What can happen in a game. Each event holds its facts as data, and its words only repeat them."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, ClassVar, Literal

from setvision.game.cards import Card
from setvision.game.notation import RED_NAMES
from setvision.game.variants import VARIANT_NAMES, Variant
from setvision.geometry import Point, Quad
from setvision.table.fields import fields_from_json, fields_to_json
from setvision.table.seen import SeenCard


class Outcome(StrEnum):
    """How a call stands."""

    SET = "set"
    NOT_SET = "not-set"
    UNSURE = "unsure"
    EARLY = "early"
    VOID = "void"
    BACK = "back"
    """Void, and the cards are to go back."""


class Halt(StrEnum):
    """Why a game is paused."""

    HOST = "host"
    COVERED = "covered"
    LOST = "lost"
    FROZEN = "frozen"
    SWEPT = "swept"


class Topic(StrEnum):
    """What a notice is about."""

    JOINED = "joined"
    FOREIGN_CARDS = "foreign-cards"
    MISSING_CARDS = "missing-cards"
    LOST_TRACK = "lost-track"
    DEAL_MORE = "deal-more"
    BUZZ_DROPPED = "buzz-dropped"
    LAST_CARD_DOWN = "last-card-down"
    LAST_CARD_RACE = "last-card-race"
    LAST_CARD_UNKNOWN = "last-card-unknown"


class Step(StrEnum):
    """The kinds of thing that can be undone."""

    CALL = "call"
    AMEND = "amend"
    RETURN = "return"
    END = "end"
    PLAYERS = "players"
    SEATS = "seats"
    RULES = "rules"


Advice = Literal["hands-away", "look", "unread", "face-down", "deal", "finish-deal", "not-now"]
Tone = Literal["set", "wrong", "unsure", "plain"]


@dataclass(frozen=True)
class Announcement:
    """What players are told. `call` is the number of the call that it is about."""

    headline: str
    detail: str = ""
    tone: Tone = "plain"
    call: int | None = None
    brief: bool = False
    """It needs only a glance, and should soon give way."""

    def __str__(self) -> str:
        return f"{self.headline} {self.detail}".strip()


@dataclass(frozen=True, kw_only=True)
class Event:
    """Something that happened in a game. `time` is in seconds on the game's clock."""

    name: ClassVar[str]
    time: float
    reason: str = ""
    sentence: str = ""
    """Just what the referee tells the players of it, or nothing. It gives no set away."""
    _said: Announcement | None = field(default=None, repr=False, compare=False)
    _stored: Mapping[str, Any] | None = field(default=None, repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        """The object that `setvision referee --json` prints. A stored event gives back just what was stored."""
        if self._stored is not None:
            return deepcopy(dict(self._stored))
        written = fields_to_json(self)
        words = {key: text for key in ("reason", "sentence") if (text := written.pop(key))}
        return {"event": self.name, **written, **words}


def announced(event: Event, said: Announcement | None) -> Event:
    return replace(event, reason=event.reason or str(said), sentence=str(said), _said=said) if said else event


def announcement_of(event: Event) -> Announcement | None:
    return event._said


@dataclass(frozen=True, kw_only=True)
class Setup(Event):
    """The players and the rules: first in a game, and whenever one of them changes."""

    name = "setup"
    players: tuple[str, ...]
    seats: Mapping[str, Point]
    rules: Mapping[str, Any]
    wins: Mapping[str, int]
    joined: bool
    by_host: bool = False
    turned: float = 0
    """Degrees clockwise by which the picture turned, and the seats with it."""


@dataclass(frozen=True, kw_only=True)
class Rename(Event):
    name = "rename"
    player: str
    to: str


@dataclass(frozen=True, kw_only=True)
class TableSeen(Event):
    """A settled table. `missing` cards have left it with no ruling yet."""

    name = "table"
    cards: tuple[SeenCard, ...]
    face_down: tuple[Quad, ...] = ()
    unread: tuple[Quad, ...] = ()
    missing: tuple[Card, ...] = ()
    deck: int | None = None
    number: int | None = None
    """Of its picture in the record."""
    size: tuple[int, int] | None = None
    """Of the frame whose pixels the corners are in."""
    colour_name: str | None = None
    """The word for red ink, once a card has shown it."""
    source_time: float | None = None
    """On the first table that a camera or a film shows: the time in that source."""

    def __post_init__(self) -> None:
        if self.colour_name not in (None, *RED_NAMES):
            raise ValueError("not a word for red")


TouchDoubt = Literal["frames", "hidden", "later"]
"""Another hand may have come first, between frames or out of sight, or may have touched the cards later."""


@dataclass(frozen=True)
class Touch:
    """When a hand first reached one of a take's cards."""

    player: str | None
    time: float


@dataclass(frozen=True, kw_only=True)
class Called(Event):
    """An event that opens a numbered call."""

    call: int
    player: str | None


@dataclass(frozen=True, kw_only=True)
class Take(Called):
    name = "take"
    verdict: Literal["set", "not-set", "unsure"]
    cards: tuple[Card, ...]
    broken: tuple[str, ...]
    corners: tuple[Quad, ...] = ()
    touches: tuple[Touch, ...] = ()
    touch_slack: float = 0
    """Seconds by which the gap between two touches may be off."""
    touch_doubt: TouchDoubt | None = None
    first: str | None = None
    """The player whom the finding names as first to touch the cards."""
    since_deal: float | None = None
    doubted: tuple[Card, ...] = ()
    """Those of the cards that were not read for certain."""
    muddled: bool = False
    """These left among other cards, and are only a best grouping."""
    unwitnessed: bool = False
    """These may only have been turned over, or went while the table could not be followed."""
    pointed: bool = False
    """Ruled on while the cards still lay there."""
    clash: int | None = None
    """An earlier call that has won one of these cards."""
    waiting: tuple[str, ...] = ()
    """The players whose handicaps had not run out."""
    in_pause: bool = False

    def __post_init__(self) -> None:
        if all(len(self.cards) != Variant(name).take for name in VARIANT_NAMES):
            raise ValueError("not the cards of a take")


@dataclass(frozen=True, kw_only=True)
class EarlyGrab(Take):
    name = "early-grab"


@dataclass(frozen=True, kw_only=True)
class WrongCall(Called):
    name = "wrong-call"
    ran_out: bool = False


@dataclass(frozen=True, kw_only=True)
class Adjust(Called):
    """The host gave points, or took them."""

    name = "adjust"
    points: int


@dataclass(frozen=True, kw_only=True)
class Guess(Called):
    """A player named the face-down card."""

    name = "guess"
    card: Card
    right: bool


@dataclass(frozen=True, kw_only=True)
class Collect(Event):
    """Cards that were ruled on where they lay have now been picked up."""

    name = "collect"
    cards: tuple[Card, ...]
    call: int


@dataclass(frozen=True, kw_only=True)
class Return(Event):
    name = "return"
    cards: tuple[Card, ...]
    call: int
    won: bool
    whole: bool


@dataclass(frozen=True, kw_only=True)
class Deal(Event):
    name = "deal"
    cards: tuple[Card, ...]
    deck: int | None


@dataclass(frozen=True, kw_only=True)
class NoSet(Event):
    name = "no-set"


@dataclass(frozen=True, kw_only=True)
class Buzz(Event):
    """`pressed` is a little before `time` for a phone, whose buzz waits for any that are still on their way."""

    name = "buzz"
    player: str
    first: bool
    pressed: float | None = None


@dataclass(frozen=True, kw_only=True)
class Amend(Event):
    name = "amend"
    call: int
    outcome: Outcome
    player: str | None
    awarded: bool


@dataclass(frozen=True, kw_only=True)
class Undo(Event):
    """With no `undid`, as in version 1 records, it undoes the last ruling and passes over anything later."""

    name = "undo"
    undid: Step | None = None
    call: int | None = None
    number: int | None = None
    """Among the game's undos. It tells two that are alike from one line written twice."""


@dataclass(frozen=True, kw_only=True)
class Claim(Event):
    """The answer to "there is no set"."""

    name = "claim"
    verdict: Literal["no-set", "has-set", "unsure"]
    advice: Advice | None = None
    place: str = ""
    """Where the card lies that needs a look."""


@dataclass(frozen=True, kw_only=True)
class Hint(Event):
    name = "hint"
    ids: tuple[int, ...]
    cards: tuple[Card, ...]
    places: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Paused(Event):
    name = "paused"
    cause: Halt | None = None


@dataclass(frozen=True, kw_only=True)
class Resumed(Event):
    name = "resumed"


@dataclass(frozen=True, kw_only=True)
class Notice(Event):
    name = "notice"
    topic: Topic | None = None
    player: str | None = None
    cards: tuple[Card, ...] = ()


@dataclass(frozen=True, kw_only=True)
class GameOver(Event):
    name = "game-over"
    scores: Mapping[str, int]
    winners: tuple[str, ...]
    adds_up: bool | None
    last_card: Card | None = None
    """The one that lay face down."""


_KINDS: dict[str, type[Event]] = {
    kind.name: kind
    for kind in list(globals().values())
    if isinstance(kind, type) and issubclass(kind, Event) and "name" in vars(kind)
}


def event_from_json(stored: Mapping[str, Any]) -> Event:
    """Raises LookupError, TypeError or ValueError for fields that are not an event's."""
    kind = _KINDS[stored["event"]]
    return kind(**fields_from_json(kind, stored), _stored=stored)
