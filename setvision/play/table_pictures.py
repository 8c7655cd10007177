"""The best recent view of each table, from which a ruling's pictures are cut: by then its cards are in a hand."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from setvision.game.cards import Card
from setvision.overlay.card_picture import card_picture
from setvision.overlay.text import AMBER
from setvision.pictures.arrays import Pixels
from setvision.pictures.encoding import as_jpeg
from setvision.table.seen import SeenCard
from setvision.tracking.state import TableState

_PICTURE_SIDE = 1280
_VIEWS_KEPT = 4
_REFRESH_SECONDS = 0.5
_AS_SHARP = 0.8


@dataclass(frozen=True)
class _View:
    state: TableState
    frame_bgr: Pixels

    @cached_property
    def sharpness(self) -> float:
        """Of the part that holds the cards. It falls while a webcam hunts for its focus."""
        corners = np.array([corner for seen in self.state.cards for corner in seen.corners] or [(0, 0)])
        (left, top), (right, bottom) = corners.min(0).clip(0).astype(int), corners.max(0).clip(0).astype(int)
        green = self.frame_bgr[top:bottom, left:right, 1]
        return float(cv2.meanStdDev(cv2.Laplacian(green, cv2.CV_16S))[1][0, 0]) if green.size else 0

    def find(self, card: Card) -> SeenCard | None:
        return next((seen for seen in self.state.cards if seen.card == card and seen.corners), None)

    def shows(self, card: Card) -> bool:
        return (seen := self.find(card)) is not None and seen.id not in self.state.hidden


class TablePictures:
    def __init__(self) -> None:
        self._views: deque[_View] = deque(maxlen=_VIEWS_KEPT)
        self._compared_at = -math.inf

    def offer(self, state: TableState, frame_bgr: Pixels) -> None:
        """Of one table, the view with the fewest cards hidden is kept."""
        if state.blind or not state.cards:
            return
        if self._views and _cards(state) <= _cards(kept := self._views[-1].state):
            if len(state.cards) == len(kept.cards):
                if _flaws(state) < _flaws(kept) or (
                    _flaws(state) == _flaws(kept) and self._is_fresher(state, frame_bgr)
                ):
                    self._views[-1] = _View(state, frame_bgr.copy())
                return
            if not state.settled:
                return
        self._views.append(_View(state, frame_bgr.copy()))  # A caller may read its next frame into the same array.

    def ids_of(self, cards: Collection[Card]) -> list[int]:
        found = ([seen for view in self._views if (seen := view.find(card))] for card in cards)
        return [sightings[-1].id for sightings in found if sightings]

    def table_picture(self, cards: Collection[Card]) -> bytes | None:
        """The last good view of these cards on the table, with their outlines."""
        if not self._views:
            return None
        view = max(reversed(self._views), key=lambda view: sum(map(view.shows, cards)))
        outlines = [np.array(seen.corners).round().astype(np.int32) for card in cards if (seen := view.find(card))]
        thickness = max(2, view.frame_bgr.shape[1] // 180)
        return as_jpeg(
            cv2.polylines(view.frame_bgr.copy(), outlines, True, AMBER, thickness, cv2.LINE_AA), _PICTURE_SIDE
        )

    def card_picture(self, card: Card) -> bytes | None:
        """None where no view shows the card: a picture of the hand over it would prove nothing."""
        views = [view for view in reversed(self._views) if view.shows(card)]
        ids = self.ids_of([card])  # In an older view, another card may have been misread as this one.
        found = [(view, seen) for view in views if (seen := view.find(card)) and seen.id in ids]
        if not found:
            return None
        view, seen = max(found, key=lambda pair: (pair[0].state.settled, pair[0].sharpness))
        return as_jpeg(card_picture(view.frame_bgr, seen.corners), _PICTURE_SIDE)

    def _is_fresher(self, state: TableState, frame_bgr: Pixels) -> bool:
        """Whether it is time for a newer view of the same table, and this one is no blur."""
        if state.time - max(self._compared_at, self._views[-1].state.time) < _REFRESH_SECONDS:
            return False
        self._compared_at = state.time
        return _View(state, frame_bgr).sharpness >= _AS_SHARP * self._views[-1].sharpness


def _cards(state: TableState) -> set[tuple[int, Card]]:
    return {(seen.id, seen.card) for seen in state.cards}


def _flaws(state: TableState) -> tuple[int, bool]:
    return len(state.hidden), not state.settled
