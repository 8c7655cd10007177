"""Frames in, the tracked table out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from setvision.game.cards import Card
from setvision.game.variants import STANDARD, Variant
from setvision.geometry import Box, area_box, projected
from setvision.pictures.arrays import Pixels
from setvision.tracking.state import TableState
from setvision.tracking.tracker import Tracker
from setvision.watching.eyes import Eyes

_GAP_SECONDS, _LONGEST_WAIT_SECONDS = 0.3, 8


class Watcher:
    """Give it every frame in order. It depends on their times alone, not on the clock."""

    def __init__(self, area: Sequence[float] | None = None, variant: Variant = STANDARD) -> None:
        self.tracker = Tracker(variant=variant)
        self.state = TableState(0, variant=variant)
        self._area = area
        self._eyes: Eyes | None = None
        self._latest: tuple[float, Pixels] | None = None

    def wait_until(self, time: float) -> Iterator[TableState]:
        """The states during a gap in a film, which means that its last frame stood still."""
        if self._latest and time - self._latest[0] > _GAP_SECONDS:
            start, frame_bgr = self._latest
            for tenths in range(1, round(10 * min(time - start, _LONGEST_WAIT_SECONDS))):
                yield self.watch(start + tenths / 10, frame_bgr)

    def watch(self, time: float, frame_bgr: Pixels) -> TableState:
        self._latest = time, frame_bgr
        if self._eyes and time < self._eyes.ticked_at - 1:  # Another recording has begun.
            self._eyes, self.tracker = None, Tracker(variant=self.tracker.layout.variant)
        if self._eyes and not self._eyes.is_due(time):
            return self.state
        if self._eyes is None:
            self._eyes = Eyes(time, frame_bgr)
            if self._area:
                self.choose_area(area_box(self._area, (frame_bgr.shape[1], frame_bgr.shape[0])))
        self.tracker.look(self._eyes.look(time, frame_bgr))
        self.state = self.tracker.state()
        return self.state

    def correct(self, card_id: int, card: Card) -> None:
        """Name a misread card. It shows at once, even on a frozen picture."""
        self.tracker.correct(card_id, card)
        self.state = self.tracker.state()

    def choose_area(self, box: Box | None) -> None:
        """Use this box of the frame as the play area, or with None find it from the layout again."""
        if box is None or self._eyes is None:
            self._area = box
            self.tracker.choose_area(None)
            return
        left, top, right, bottom = box
        to_table = tuple(np.linalg.inv(self._eyes.to_frame).ravel().tolist())
        self.tracker.choose_area(projected(((left, top), (right, top), (right, bottom), (left, bottom)), to_table))

    def set_variant(self, variant: Variant) -> None:
        self.tracker.layout.variant = variant

    def start_again(self) -> None:
        """Forget the cards and the piles, for a new game. An area that the user chose stays."""
        self.tracker = Tracker(self.tracker.layout.area.chosen, self.tracker.layout.variant)
        self.state = TableState(self.state.time, variant=self.state.variant, changing=True)
