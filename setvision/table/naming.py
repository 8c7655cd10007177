"""What people at this table call a card: by its ink, and by where it lies."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from itertools import pairwise
from statistics import median
from string import Template

from setvision.game.cards import Colour
from setvision.game.notation import spoken_name
from setvision.geometry import Box, Quad, bounds, centre, reading_order
from setvision.table.seen import Evidence, SeenCard, reading_of

_ORANGE_FROM = 15.0  # Degrees of hue. Under a warm lamp, red ink reaches 14.
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def red_name(cards: Iterable[SeenCard]) -> str | None:
    """The word for this deck's red ink, "red" or "orange". None while no card shows it."""
    hues = [hue for seen in cards if seen.colour is Colour.RED and (hue := reading_of(seen).hue) is not None]
    if not hues:
        return None
    return "orange" if median(hues) >= _ORANGE_FROM else "red"


def evidence_of(seen: SeenCard, red: str) -> list[Evidence]:
    """How each feature was read, with this deck's word for red."""
    return [
        Evidence(*(Template(text).safe_substitute(red=red) for text in astuple(each)))
        for each in reading_of(seen).evidence
    ]


def where_and_what(seen: SeenCard, table: Sequence[SeenCard], red: str = "red") -> str:
    """As in "top row, left: one empty purple oval"."""
    place, name = place_of(seen, table), spoken_name(seen.card, red)
    return f"{place}: {name}" if place else name


def place_of(seen: SeenCard, table: Sequence[SeenCard]) -> str:
    """As in "top row, left", or "near the top left" where the cards lie in no rows, as the picture shows it.

    Empty for a card that is alone or has no outline.
    """
    lying = [other for other in table if other.corners]
    rows = _rows(lying)
    if seen.corners and not _is_tidy(rows):
        return f"near the {_part(seen.corners, bounds([corner for other in lying for corner in other.corners]))}"
    for down, row in enumerate(rows):
        for along, other in enumerate(row):
            if other.id == seen.id:
                return ", ".join(filter(None, (_row_name(down, len(rows)), _column_name(along, len(row)))))
    return ""


def part_of_picture(quad: Quad, size_wh: tuple[int, int]) -> str:
    """As in "top left" or "middle", for something that is in no row."""
    return _part(quad, (0, 0, *size_wh))


def _part(quad: Quad, box: Box) -> str:
    (x, y), (left, top, right, bottom) = centre(quad), box
    across, down = (
        min(2, max(0, int(3 * share))) for share in ((x - left) / (right - left), (y - top) / (bottom - top))
    )
    return f"{('top', '', 'bottom')[down]} {('left', '', 'right')[across]}".strip() or "middle"


def _is_tidy(rows: Sequence[Sequence[SeenCard]]) -> bool:
    """Whether people would see these rows too: all but one are equally long, or each lies well below the last."""
    lengths = [len(row) for row in rows]
    return any(length > 2 and lengths.count(length) >= len(rows) - 1 for length in lengths) or all(
        max(centre(seen.corners)[1] for seen in upper) < min(bounds(seen.corners)[1] for seen in lower)
        for upper, lower in pairwise(rows)
    )


def _rows(cards: Sequence[SeenCard]) -> list[list[SeenCard]]:
    ordered = [cards[index] for index in reading_order([seen.corners for seen in cards])]
    rows = [[first] for first in ordered[:1]]
    for before, seen in pairwise(ordered):
        (last_x, last_y), (x, y), (_, top, _, bottom) = (
            centre(before.corners),
            centre(seen.corners),
            bounds(seen.corners),
        )
        if x < last_x or abs(y - last_y) > (bottom - top) / 2:
            rows.append([])
        rows[-1].append(seen)
    return rows


def _row_name(index: int, count: int) -> str:
    if count == 1:
        return ""
    names = {0: "top", count - 1: "bottom", **({1: "middle"} if count == 3 else {})}
    return f"{names.get(index) or _ordinal(index)} row"


def _column_name(index: int, count: int) -> str:
    if count == 1:
        return ""
    if index in (0, count - 1):
        return "right" if index else "left"
    from_right = count - 1 - index
    if index == from_right:
        return "middle"
    return f"{_ordinal(min(index, from_right))} from the {'left' if index < from_right else 'right'}"


def _ordinal(index: int) -> str:
    return _ORDINALS[index] if index < len(_ORDINALS) else f"number {index + 1}"
