"""Cards, their four features and the deck."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import product
from typing import Any, TypeVar

from setvision.errors import CardError
from setvision.game.vocabulary import value_of

Code = tuple[int, int, int, int]
"""A card's features as 0, 1 or 2, in the order of FEATURES. It is the same in both editions."""

FEATURES = ("number", "colour", "filling", "shape")


class Colour(StrEnum):
    """The ink. Orange counts as red, turquoise as green and navy as purple."""

    RED = "red"
    GREEN = "green"
    PURPLE = "purple"


class Filling(StrEnum):
    """What is inside a symbol. Stripes and speckles are both patterned."""

    EMPTY = "empty"
    PATTERNED = "patterned"
    SOLID = "solid"


class Shape(StrEnum):
    """A symbol's outline. A deck has diamonds or rectangles, which play as the same shape."""

    DIAMOND = "diamond"
    RECTANGLE = "rectangle"
    OVAL = "oval"
    SQUIGGLE = "squiggle"


_COLOURS = tuple(Colour)
_FILLINGS = tuple(Filling)
_SHAPE_CODES = {Shape.DIAMOND: 0, Shape.RECTANGLE: 0, Shape.OVAL: 1, Shape.SQUIGGLE: 2}

_Feature = TypeVar("_Feature", Colour, Filling, Shape)


def _member(kind: type[_Feature], word: str) -> _Feature:
    try:
        return kind(word)
    except ValueError:
        return kind(value_of(kind.__name__.lower(), str(word)))


@dataclass(frozen=True, eq=False, init=False)
class Card:
    """One card, from any words that `parse_card` knows: `Card(2, "orange", "striped", "pills")`.

    Two cards are equal when they play alike, so a diamond equals its rectangle.
    """

    number: int
    colour: Colour
    filling: Filling
    shape: Shape
    code: Code = field(init=False, repr=False)

    def __init__(self, number: int | str, colour: Colour | str, filling: Filling | str, shape: Shape | str) -> None:
        count = int(value_of("number", number)) if isinstance(number, str) else number
        if count not in (1, 2, 3):
            raise CardError(f"A card shows 1, 2 or 3 symbols, not {number!r}.")
        ink, inside, outline = _member(Colour, colour), _member(Filling, filling), _member(Shape, shape)
        code = (int(count) - 1, _COLOURS.index(ink), _FILLINGS.index(inside), _SHAPE_CODES[outline])
        self.__dict__.update(number=int(count), colour=ink, filling=inside, shape=outline, code=code)

    def __eq__(self, other: object) -> bool:
        return self.code == other.code if isinstance(other, Card) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.code)

    def __str__(self) -> str:
        return f"{self.number} {self.colour} {self.filling} {self.shape}{'s' * (self.number > 1)}"


def card_from_code(code: tuple[int, ...], angular: Shape = Shape.DIAMOND) -> Card:
    """The card with this code, in the edition whose straight-edged shape is `angular`."""
    number, colour, filling, shape = code
    return Card(number + 1, _COLOURS[colour], _FILLINGS[filling], (angular, Shape.OVAL, Shape.SQUIGGLE)[shape])


def edition_of(cards: Iterable[Card]) -> Shape:
    """The straight-edged shape of the deck that these cards come from, as far as they show it."""
    return Shape.RECTANGLE if any(card.shape is Shape.RECTANGLE for card in cards) else Shape.DIAMOND


def full_deck(angular: Shape = Shape.DIAMOND) -> list[Card]:
    """All 81 cards of the edition whose straight-edged shape is `angular`."""
    return [card_from_code(code, angular) for code in product(range(3), repeat=4)]


def card_json(card: Card) -> dict[str, int | str]:
    """The four features in their JSON values."""
    return {
        "number": card.number,
        "colour": card.colour.value,
        "filling": card.filling.value,
        "shape": card.shape.value,
    }


def card_from_json(fields: Mapping[str, Any]) -> Card:
    return Card(*(fields[feature] for feature in FEATURES))
