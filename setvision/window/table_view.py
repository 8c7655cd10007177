"""The live picture with its marks, and the clicks on it. `watch` and `referee` both show one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, Protocol, TypeVar

import cv2
import numpy as np

from setvision.game.cards import Card, card_from_code, edition_of
from setvision.geometry import Box, Point, Quad, bounds, off_centre
from setvision.overlay.marks import Marks
from setvision.pictures.arrays import Floats, Pixels, shrink
from setvision.table.seen import SeenCard
from setvision.tracking.state import TableState
from setvision.video.frames import Frame

_AREA_COLOUR = (233, 180, 86)
_LAYOUT_SLACK = 0.006  # Of the picture. Marks are laid out again when a card strays further.
_SMALLEST_AREA = 0.1  # Of the picture's sides. Anything less is a click that slipped.


class Follower(Protocol):
    """Whatever follows the cards."""

    @property
    def state(self) -> TableState: ...
    def correct(self, card_id: int, card: Card) -> None: ...
    def choose_area(self, box: Box | None) -> None: ...


T = TypeVar("T", bound=Follower)


@dataclass(frozen=True)
class Marking:
    """What to mark besides the cards: groups of ids, lettered from `first_letter`, and a caption."""

    sets: Sequence[Sequence[int]] = ()
    first_letter: int = 0
    red: str = "red"
    caption: str = ""


def stepped(card: Card, feature: int, table: TableState) -> Card:
    """The card with the next value of one feature, in the table's edition."""
    code = tuple((value + (index == feature)) % 3 for index, value in enumerate(card.code))
    return card_from_code(code, edition_of(seen.card for seen in table.cards))


class TableView(Generic[T]):
    """Points given to it are fractions of the picture as it is shown."""

    def __init__(self, table: T) -> None:
        self.table = table
        self.frame = Frame(0, np.zeros((540, 960, 3), np.uint8))
        self.mirrored = False
        self._chosen: list[int] = []
        self._marks: dict[bool, tuple[object, Floats, Marks]] = {}

    @property
    def frame_wh(self) -> tuple[int, int]:
        return self.frame.pixels_bgr.shape[1], self.frame.pixels_bgr.shape[0]

    @property
    def chosen(self) -> list[SeenCard]:
        """The cards that were clicked and are still there, in that order."""
        return [seen for card_id in self._chosen for seen in self.table.state.cards if seen.id == card_id]

    def choose(self, point: Point, most: int) -> None:
        """Choose or unchoose the card at a point. Elsewhere clears the choice."""
        where = self._in_frame(point)
        hit = next((seen.id for seen in self.table.state.cards if off_centre(seen.corners, where) <= 1), None)
        ids = [seen.id for seen in self.chosen]
        if hit is None or hit in ids:
            self._chosen = [card_id for card_id in ids if card_id != hit and hit is not None]
        else:
            self._chosen = [*ids, hit] if len(ids) < most else [hit]

    def unchoose(self) -> None:
        self._chosen = []

    def correct(self, feature: int) -> None:
        """Step one feature of the last chosen card, if there is one."""
        for seen in self.chosen[-1:]:
            self.table.correct(seen.id, stepped(seen.card, feature, self.table.state))

    def choose_area(self, start: Point, end: Point) -> None:
        if min(abs(start[0] - end[0]), abs(start[1] - end[1])) >= _SMALLEST_AREA:
            self.table.choose_area(bounds([self._in_frame(start), self._in_frame(end)]))

    def plain_picture(self, size_wh: tuple[int, int]) -> Pixels:
        pixels = shrink(self.frame.pixels_bgr, size_wh)
        return cv2.flip(pixels, 1) if self.mirrored else pixels

    def picture(self, size_wh: tuple[int, int], marking: Marking) -> Pixels:
        state = self.table.state
        if state.blind:
            return Marks(size_wh, (), caption=marking.caption).over(self.plain_picture(size_wh))
        marks, shift = self._laid_out(size_wh, marking)
        marked = marks.over(self.plain_picture(size_wh), shift)
        if state.area:
            outline = np.array(self.in_picture(state.area, size_wh)).round().astype(np.int32)
            cv2.polylines(marked, [outline], True, _AREA_COLOUR, 2)
        return marked

    def in_picture(self, outline: Sequence[Point], size_wh: tuple[int, int]) -> Quad:
        """An outline in the frame's pixels, in those of a picture of this size."""
        (width, height), (frame_width, frame_height) = size_wh, self.frame_wh
        points = [(x * width / frame_width, y * height / frame_height) for x, y in outline]
        return tuple((width - x, y) for x, y in reversed(points)) if self.mirrored else tuple(points)

    def _laid_out(self, size_wh: tuple[int, int], marking: Marking) -> tuple[Marks, tuple[int, int]]:
        """The marks, and how far the cards have moved since. Those for a file have a caption, and are kept apart."""
        state, slot = self.table.state, bool(marking.caption)
        cards = [replace(seen, corners=self.in_picture(seen.corners, size_wh)) for seen in state.cards]
        backs, unread = (
            [self.in_picture(quad, size_wh) for quad in quads] for quads in (state.face_down, state.unread)
        )
        corners = np.array([*(seen.corners for seen in cards), *backs, *unread]).reshape(-1, 2)
        readings = [(seen.id, seen.card, seen.certain) for seen in cards]
        look = (size_wh, self.mirrored, readings, len(backs), len(unread), marking, self._chosen)
        if (kept := self._marks.get(slot)) and kept[0] == look:
            moved = corners - kept[1] if len(corners) else np.zeros((1, 2))
            shift, slack = moved.mean(axis=0), _LAYOUT_SLACK * max(size_wh)
            if np.abs(moved - shift).max() <= slack and np.abs(shift).max() <= 3 * slack:
                return kept[2], (round(shift[0]), round(shift[1]))
        marks = Marks(
            size_wh,
            cards,
            marking.sets,
            marking.caption,
            self._chosen,
            red=marking.red,
            face_down=backs,
            unread=unread,
            first_letter=marking.first_letter,
        )
        self._marks[slot] = (look, corners, marks)
        return marks, (0, 0)

    def _in_frame(self, point: Point) -> Point:
        width, height = self.frame_wh
        return (1 - point[0] if self.mirrored else point[0]) * width, point[1] * height
