"""The cards in a frame of video. A certain card is read again only when something has moved over it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from statistics import median

import numpy as np

from setvision.geometry import SAME_PLACE, Quad, card_length, centre, off_centre
from setvision.pictures.arrays import Pixels
from setvision.table.seen import SeenCard
from setvision.vision.finder import find_outlines
from setvision.vision.pipeline import finder_side, read_at, see

_TRUSTED_SECONDS = 3
_FULL_SEARCH_SECONDS = 1
_SAME_SCALE = 0.15


class Spotter:
    def __init__(self) -> None:
        self._last: list[tuple[float, SeenCard]] = []  # Each with the time when it was read.
        self._card_px = 0.0
        self._searched = -math.inf

    def forget(self) -> None:
        self._last = []

    def move(self, moved: Callable[[Quad], Quad]) -> None:
        self._last = [(time, replace(seen, corners=moved(seen.corners))) for time, seen in self._last]

    def spot(self, time: float, frame_bgr: Pixels, still_for: Callable[[Quad], float]) -> list[SeenCard]:
        if not any(seen.certain for _, seen in self._last) and abs(time - self._searched) > _FULL_SEARCH_SECONDS:
            self._searched = time  # The cards' size is not known, so try every scale.
            self._last = [(time, seen) for seen in see(frame_bgr).cards]
        else:
            self._last = self._at_known_scale(time, frame_bgr, still_for)
        if lengths := [card_length(seen.corners) for _, seen in self._last if seen.certain]:
            # Small changes are ignored, since a new scale makes the network lay out its buffers again.
            self._card_px = self._card_px if abs(self._card_px / median(lengths) - 1) < _SAME_SCALE else median(lengths)
        return [seen for _, seen in self._last]

    def _at_known_scale(
        self, time: float, frame_bgr: Pixels, still_for: Callable[[Quad], float]
    ) -> list[tuple[float, SeenCard]]:
        height, width = frame_bgr.shape[:2]
        outlines, strengths = find_outlines(frame_bgr, finder_side((width, height), self._card_px or height / 4))
        kept = [
            (read, seen)
            for read, seen in self._last
            if seen.certain and time - read < min(_TRUSTED_SECONDS, still_for(seen.corners))
        ]
        unread = [
            all(off_centre(seen.corners, centre(corners)) > SAME_PLACE for _, seen in kept)
            for corners in outlines.tolist()
        ]
        chosen = np.flatnonzero(unread)
        return kept + [(time, seen) for seen in read_at(frame_bgr, outlines[chosen], strengths[chosen])]
