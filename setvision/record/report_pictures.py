"""A record's pictures as a report holds them, and a set marked on its table."""

from __future__ import annotations

import base64
import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from setvision.game.cards import Card
from setvision.geometry import Quad
from setvision.record.log import picture_path, table_picture_path
from setvision.record.replay_files import card_picture_path, read_jpeg
from setvision.table.events import TableSeen

MOST_BYTES = 12 << 20
"""Of pictures in one report, so that a phone can open it."""

_MARGIN = 0.3  # Round the cards, in cards' lengths.


@dataclass(frozen=True)
class Placed:
    """Where a card lies: its middle, and its longer side's length and direction."""

    card: Card
    corners: Quad
    x: float
    y: float
    length: float
    degrees: float
    marked: bool


@dataclass(frozen=True)
class MarkedTable:
    """`box` is the left, top, width and height to show. With no `picture`, the cards are drawn where they lay."""

    cards: list[Placed]
    box: tuple[int, int, int, int]
    picture: str | None
    size: tuple[int, int] | None


class Pictures:
    """Each is a data URL, or None. Those asked for first are held first."""

    def __init__(self, record: Path | None) -> None:
        self._record, self._room = record, MOST_BYTES

    @property
    def is_full(self) -> bool:
        return self._room < 0

    def of_take(self, call: int) -> str | None:
        return self._held(picture_path(self._record, call)) if self._record else None

    def of_card(self, call: int, index: int) -> str | None:
        return self._held(card_picture_path(self._record, call, index)) if self._record else None

    def marked(self, table: TableSeen, cards: Collection[Card]) -> MarkedTable | None:
        """None where the record does not say where these cards lay."""
        placed = [
            _placed(seen.card, seen.corners, seen.card in cards) for seen in table.cards if len(seen.corners) == 4
        ]
        if sum(each.marked for each in placed) < len(cards):
            return None
        picture = None
        if self._record and table.number and table.size and min(table.size) > 0:
            picture = self._held(table_picture_path(self._record, table.number))
        margin = _MARGIN * max(each.length for each in placed)
        xs, ys = zip(*(corner for each in placed for corner in each.corners), strict=True)
        left, top, right, bottom = min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin
        if picture and table.size:
            left, top, right, bottom = max(0, left), max(0, top), min(table.size[0], right), min(table.size[1], bottom)
        box = round(left), round(top), round(right - left), round(bottom - top)
        return MarkedTable(placed, box, picture, table.size)

    def _held(self, path: Path) -> str | None:
        if self.is_full or (jpeg := read_jpeg(path)) is None:
            return None
        self._room -= len(jpeg)
        return None if self.is_full else f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def _placed(card: Card, corners: Quad, marked: bool) -> Placed:
    a, b, c, d = (complex(*corner) for corner in corners)
    middle, side = (a + b + c + d) / 4, max((b - a + c - d) / 2, (d - a + c - b) / 2, key=abs)
    degrees = math.degrees(math.atan2(side.imag, side.real))
    return Placed(card, corners, middle.real, middle.imag, round(abs(side)), round(degrees), marked)
