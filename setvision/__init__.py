"""Read physical SET cards from a picture, find the sets and rule on claims.

The names in `__all__` are the public interface. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from setvision.api.photo import Result, find
    from setvision.errors import CardError, PhotoError, SetvisionError
    from setvision.game.cards import Card, Colour, Filling, Shape
    from setvision.game.notation import parse_card
    from setvision.game.verdict import Verdict
    from setvision.table.claims import judge
    from setvision.table.seen import SeenCard

__version__ = "1.0.0"
__all__ = [
    "Card",
    "CardError",
    "Colour",
    "Filling",
    "PhotoError",
    "Result",
    "SeenCard",
    "SetvisionError",
    "Shape",
    "Verdict",
    "find",
    "judge",
    "parse_card",
]

# Searched in this order, so that only `find` and `Result` pay for importing OpenCV.
_HOMES = ("errors", "game.cards", "game.notation", "game.verdict", "table.seen", "table.claims", "api.photo")


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in _HOMES:
            if (value := getattr(import_module(f"{__name__}.{home}"), name, None)) is not None:
                return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
