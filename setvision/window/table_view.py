"""The live picture with its marks, and the clicks on it. `watch` and `referee` both show one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from setvision.game.cards import card_from_code, edition_of
from setvision.geometry import Point, bounds, off_centre
from setvision.overlay.marks import Marks
from setvision.pictures.arrays import Floats, Pixels, shrink
from setvision.table.seen import SeenCard
from setvision.tracking.state import TableState
from setvision.video.frames import Frame
from setvision.watching.aiming import aiming_status
from setvision.watching.watcher import Watcher

CORRECTING_KEYS = "To correct it: 1 number, 2 colour, 3 filling, 4 shape."

_SIDE_LIMITS = (1280, 1920)
_AREA_COLOUR = (233, 180, 86)
_LAYOUT_SLACK = 0.006  # Of the picture. Marks are laid out again when a card strays further.


class TableView:
    def __init__(self, watcher: Watcher) -> None:
        self.watcher = watcher
        self.frame = Frame(0, np.zeros((540, 960, 3), np.uint8))
        self.mirrored = False
        self._chosen: list[int] = []
        self._marks: tuple[object, Floats, Marks] | None = None
        self._status: tuple[TableState | None, str] = (None, "")

    @property
    def state(self) -> TableState:
        return self.watcher.state

    @property
    def chosen(self) -> list[SeenCard]:
        """The cards that were clicked and are still there, in that order."""
        return [seen for card_id in self._chosen for seen in self.state.cards if seen.id == card_id]

    @property
    def size_wh(self) -> tuple[int, int]:
        height, width = self.frame.pixels_bgr.shape[:2]
        return round(width * self._scale), round(height * self._scale)

    @property
    def status(self) -> str:
        if self._status[0] is not self.state:
            height, width = self.frame.pixels_bgr.shape[:2]
            self._status = (self.state, aiming_status(self.state, (width, height)))
        return self._status[1]

    def add(self, frame: Frame) -> TableState:
        self.frame = frame
        return self.watcher.watch(frame.time, frame.pixels_bgr)

    def choose(self, point: Point, most: int) -> None:
        """Choose or unchoose the card at a point of the picture. Elsewhere clears the choice."""
        hit = next((seen.id for seen in self.state.cards if off_centre(seen.corners, self._in_frame(point)) <= 1), None)
        ids = [seen.id for seen in self.chosen]
        if hit is None or hit in ids:
            self._chosen = [card_id for card_id in ids if card_id != hit and hit is not None]
        else:
            self._chosen = [*ids, hit] if len(ids) < most else [hit]

    def unchoose(self) -> None:
        self._chosen = []

    def correct(self, key: str) -> bool:
        """Step one feature of the last chosen card. False if the key is not for that."""
        if not self.chosen or key not in ("1", "2", "3", "4"):
            return False
        seen = self.chosen[-1]
        code = tuple((value + (feature == int(key) - 1)) % 3 for feature, value in enumerate(seen.card.code))
        self.watcher.correct(seen.id, card_from_code(code, edition_of(each.card for each in self.state.cards)))
        return True

    def choose_area(self, start: Point, end: Point) -> None:
        self.watcher.choose_area(bounds([self._in_frame(start), self._in_frame(end)]))

    def plain_picture(self) -> Pixels:
        pixels = self.frame.pixels_bgr
        if self._scale != 1:
            pixels = shrink(pixels, self.size_wh)
        return cv2.flip(pixels, 1) if self.mirrored else pixels

    def picture(self, sets: Sequence[Sequence[int]], caption: str = "") -> Pixels:
        if self.state.blind:
            return Marks(self.size_wh, (), caption=caption).over(self.plain_picture())
        cards = [replace(seen, corners=self._in_picture(seen.corners)) for seen in self.state.cards]
        corners = np.array([seen.corners for seen in cards]).reshape(-1, 2)
        look = (
            self.size_wh,
            self.mirrored,
            [(seen.id, str(seen), seen.certain) for seen in cards],
            sets,
            caption,
            self._chosen,
        )
        shift = np.zeros(2)
        if self._marks and self._marks[0] == look and cards:
            moved = corners - self._marks[1]
            shift, slack = moved.mean(axis=0), _LAYOUT_SLACK * max(self.size_wh)
            if np.abs(moved - shift).max() > slack or np.abs(shift).max() > 3 * slack:
                self._marks, shift = None, np.zeros(2)
        if not self._marks or self._marks[0] != look:
            self._marks = (look, corners, Marks(self.size_wh, cards, sets, caption, self._chosen))
        marked = self._marks[2].over(self.plain_picture(), (round(shift[0]), round(shift[1])))
        if outline := self.state.area:
            cv2.polylines(marked, [np.array(self._in_picture(outline)).round().astype(np.int32)], True, _AREA_COLOUR, 2)
        return marked

    @property
    def _scale(self) -> float:
        side = max(self.frame.pixels_bgr.shape[:2])
        return float(min(max(side, _SIDE_LIMITS[0]), _SIDE_LIMITS[1]) / side)

    def _in_picture(self, outline: Sequence[Point]) -> tuple[Point, ...]:
        scale, width = self._scale, self.size_wh[0]
        points = [(x * scale, y * scale) for x, y in outline]
        return tuple((width - x, y) for x, y in reversed(points)) if self.mirrored else tuple(points)

    def _in_frame(self, point: Point) -> Point:
        return (self.size_wh[0] - point[0] if self.mirrored else point[0]) / self._scale, point[1] / self._scale
