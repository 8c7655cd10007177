"""The best recent view of each table, from which a ruling's pictures are cut: by then its cards are in a hand."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass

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


@dataclass(frozen=True)
class _View:
    state: TableState
    frame_bgr: Pixels

    def find(self, card: Card) -> SeenCard | None:
        return next((seen for seen in self.state.cards if seen.card == card and seen.corners), None)

    def shows(self, card: Card) -> bool:
        return (seen := self.find(card)) is not None and seen.id not in self.state.hidden


class Views:
    def __init__(self) -> None:
        self._views: deque[_View] = deque(maxlen=_VIEWS_KEPT)

    def offer(self, state: TableState, frame_bgr: Pixels) -> None:
        """Of one table, the view with the fewest cards hidden is kept."""
        if state.blind or not state.cards:
            return
        if self._views and _cards(state) <= _cards(kept := self._views[-1].state):
            if len(state.cards) == len(kept.cards):
                due = state.time - kept.time >= _REFRESH_SECONDS
                if _flaws(state) < _flaws(kept) or (due and _flaws(state) == _flaws(kept)):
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
        view = max(views, key=lambda view: view.state.settled, default=None)
        if view is None or (seen := view.find(card)) is None:
            return None
        return as_jpeg(card_picture(view.frame_bgr, seen.corners), _PICTURE_SIDE)


def _cards(state: TableState) -> set[tuple[int, Card]]:
    return {(seen.id, seen.card) for seen in state.cards}


def _flaws(state: TableState) -> tuple[int, bool]:
    return len(state.hidden), not state.settled
