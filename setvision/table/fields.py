"""Fields to JSON and back, by their annotations. Reading checks each type, so damage shows where it is."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from setvision.game.cards import FEATURES, Card, card_json
from setvision.geometry import Quad
from setvision.table.seen import Reading, SeenCard, seen_json

_Reader = Callable[[Any], Any]
_LARGEST = 1e15


def fields_to_json(instance: Any) -> dict[str, Any]:
    return {each.name: _written(getattr(instance, each.name)) for each in fields(instance) if each.name[0] != "_"}


def fields_from_json(kind: type, stored: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that make a `kind`. Fields that were not stored are left to their defaults."""
    return {name: read(stored[name]) for name, read in _readers(kind).items() if name in stored}


def _written(value: Any) -> Any:
    if isinstance(value, Card):
        return card_json(value)
    if isinstance(value, SeenCard):
        return seen_json(value)
    if isinstance(value, Mapping):
        return {key: _written(each) for key, each in value.items()}
    if isinstance(value, tuple):
        return list(map(_written, value))
    if is_dataclass(value):
        return fields_to_json(value)
    return value.value if isinstance(value, Enum) else value


@cache
def _readers(kind: type) -> dict[str, _Reader]:
    hints = get_type_hints(kind)
    return {each.name: reader_for(hints[each.name]) for each in fields(kind) if each.name[0] != "_"}


def reader_for(hint: Any) -> _Reader:
    """It raises LookupError, TypeError or ValueError for JSON that is not of this type."""
    if hint in _PLAIN:
        return _PLAIN[hint]
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Literal:
        return lambda value: parts[parts.index(value)]
    if origin in (Union, UnionType):
        present = reader_for(parts[0])
        return lambda value: None if value is None and NoneType in parts else present(value)
    if origin is Mapping:
        entry = reader_for(parts[1])
        return lambda value: {key: entry(each) for key, each in _checked(value, dict).items()}
    if origin in (tuple, Sequence, Iterable):
        item, length = reader_for(parts[0]), len(parts) if origin is tuple and parts[-1] is not ... else None
        return lambda value: _items(value, item, length)
    if is_dataclass(hint) and isinstance(hint, type):
        return lambda value: hint(**fields_from_json(hint, _checked(value, dict)))
    return (lambda value: hint(value)) if issubclass(hint, Enum) else lambda value: _checked(value, hint)


def _checked(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"not a {kind.__name__}")
    return value


def _items(value: Any, item: _Reader, length: int | None) -> tuple[Any, ...]:
    if length not in (None, len(_checked(value, list))):
        raise ValueError(f"not {length} items")
    return tuple(map(item, value))


def _number(value: Any) -> Any:
    if not abs(value) < _LARGEST:
        raise ValueError("too large for a game")
    return value


@cache
def _known(*features: Any) -> tuple[Card, Reading]:
    """A record names the same 81 cards thousands of times."""
    card = Card(*features)
    return card, Reading.known(card)


def _seen(stored: Mapping[str, Any]) -> SeenCard:
    card, reading = _known(*(stored[feature] for feature in FEATURES))
    corners: Quad = tuple((_number(x), _number(y)) for x, y in stored["corners"])
    return SeenCard(int(stored["id"]), card, float(stored["confidence"]), bool(stored["certain"]), corners, reading)


_PLAIN: dict[Any, _Reader] = {
    Any: lambda value: value,
    float: _number,
    int: lambda value: _number(_checked(value, int)),
    Card: lambda stored: _known(*(stored[feature] for feature in FEATURES))[0],
    SeenCard: _seen,
}
