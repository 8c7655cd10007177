"""Read physical SET cards from a picture, find the sets and rule on claims.

The names in `__all__` are the public interface. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from setvision.api.game import Game
    from setvision.api.photo import Result, find
    from setvision.api.record import read_record
    from setvision.api.watch import frames, watch
    from setvision.errors import CardError, PhotoError, SetvisionError, SourceError
    from setvision.game.cards import Card, Colour, Filling, Shape
    from setvision.game.notation import parse_card
    from setvision.game.typed import deck, sets, third
    from setvision.game.verdict import Verdict
    from setvision.table.claims import judge
    from setvision.table.events import (
        Adjust,
        Amend,
        Buzz,
        Claim,
        Collect,
        Deal,
        EarlyGrab,
        Event,
        GameOver,
        Guess,
        Hint,
        NoSet,
        Notice,
        Outcome,
        Paused,
        Rename,
        Resumed,
        Return,
        Setup,
        TableSeen,
        Take,
        Touch,
        Undo,
        WrongCall,
    )
    from setvision.table.seen import SeenCard

__version__ = "1.2.0"
__all__ = [
    "Adjust",
    "Amend",
    "Buzz",
    "Card",
    "CardError",
    "Claim",
    "Collect",
    "Colour",
    "Deal",
    "EarlyGrab",
    "Event",
    "Filling",
    "Game",
    "GameOver",
    "Guess",
    "Hint",
    "NoSet",
    "Notice",
    "Outcome",
    "Paused",
    "PhotoError",
    "Rename",
    "Result",
    "Resumed",
    "Return",
    "SeenCard",
    "Setup",
    "SetvisionError",
    "Shape",
    "SourceError",
    "TableSeen",
    "Take",
    "Touch",
    "Undo",
    "Verdict",
    "WrongCall",
    "deck",
    "find",
    "frames",
    "judge",
    "parse_card",
    "read_record",
    "sets",
    "third",
    "watch",
]

# A name is looked for when first used, in this order, so that only those that need pictures pay for OpenCV.
_HOMES = (
    "errors game.cards game.notation game.typed game.verdict table.seen table.claims table.events "
    "api.record api.photo api.watch api.game"
)


def __getattr__(name: str) -> object:
    for home in _HOMES.split() if name in __all__ else ():
        if found := getattr(import_module(f"{__name__}.{home}"), name, None):
            return globals().setdefault(name, found)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
