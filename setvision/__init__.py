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
    from setvision.table.events import Event
    from setvision.table.seen import SeenCard

__version__ = "1.1.0"
__all__ = [
    "Card",
    "CardError",
    "Colour",
    "Event",
    "Filling",
    "Game",
    "PhotoError",
    "Result",
    "SeenCard",
    "SetvisionError",
    "Shape",
    "SourceError",
    "Verdict",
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

# Each is imported when first used, so that only those that need pictures pay for OpenCV.
_HOMES = {
    "errors": "CardError PhotoError SetvisionError SourceError",
    "game.cards": "Card Colour Filling Shape",
    "game.notation": "parse_card",
    "game.typed": "deck sets third",
    "game.verdict": "Verdict",
    "table.claims": "judge",
    "table.events": "Event",
    "table.seen": "SeenCard",
    "api.game": "Game",
    "api.photo": "Result find",
    "api.record": "read_record",
    "api.watch": "frames watch",
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
