"""A small, steadied copy of the video, and how long each pixel of it has been still."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels, shrink
from setvision.watching import changes
from setvision.watching.lookout_io import LOOKOUT_SIDE_MULTIPLE, LOOKOUT_WH
from setvision.watching.steadying import Steadier

CALM_SECONDS = 0.3
"""What has been still for this long is at rest."""
_SPECK = np.ones((2, 2), np.uint8)
_LEAST_MOTION_PX = 6
_CODEC_NOISE = 2  # Levels. A living hand stirs a picture more.
_GRADUAL_GAIN = (0.85, 1.18)  # A greater jump is a light switch or a covered lens, and counts as motion.


class Motion:
    """`picture` is small, and in a view that stays fixed to the table."""

    def __init__(self, time: float, frame_bgr: Pixels) -> None:
        height, width = frame_bgr.shape[:2]
        steps = max(LOOKOUT_WH) / LOOKOUT_SIDE_MULTIPLE / max(width, height)
        self.frame_wh = width, height
        self._size_wh = tuple(LOOKOUT_SIDE_MULTIPLE * max(1, round(side * steps)) for side in self.frame_wh)
        self._enlarging = np.diag([*np.divide(self.frame_wh, self._size_wh), 1])
        self.picture = self._compared = self._small = self._shrunk(frame_bgr)
        self.is_repeated = False
        self.steadier = Steadier(self.picture)
        self.moved_at = time
        self._pixels_moved_at = np.full(self.picture.shape[:2], time, np.float64)
        self._time, self._still_seconds = time, (time, np.zeros(self.picture.shape[:2], np.float32))

    @property
    def to_frame(self) -> Floats:
        """The homography from the steady picture to the frame."""
        return np.asarray(self._enlarging @ self.steadier.to_frame)

    @property
    def still_seconds(self) -> Floats:
        if self._still_seconds[0] != self._time:
            self._still_seconds = self._time, (self._time - self._pixels_moved_at).astype(np.float32)
        return self._still_seconds[1]

    def add(self, time: float, frame_bgr: Pixels) -> None:
        """A frame is compared with the last one that moved, so that slow changes add up and are noticed."""
        small, last = self._shrunk(frame_bgr), self._small
        self._small, self.is_repeated = small, cv2.norm(small, last, cv2.NORM_INF) <= _CODEC_NOISE
        self.picture = self.steadier.steady(small)
        if (moving := self._moving()) is not None and self.steadier.follow(small):
            self.picture = self.steadier.steady(small)
            moving = self._moving()
        if moving is not None:
            self._pixels_moved_at[moving > 0] = self.moved_at = time
            self._compared = self.picture
        self._time = time

    def _shrunk(self, frame_bgr: Pixels) -> Pixels:
        return cv2.GaussianBlur(shrink(frame_bgr, (self._size_wh[0], self._size_wh[1])), (3, 3), 0)

    def _moving(self) -> Pixels | None:
        if changes.are_alike(self._compared, self.picture):
            return None
        gain = changes.exposure_gain(self._compared, self.picture).clip(*_GRADUAL_GAIN)
        before = changes.exposed_like(self._compared, gain)
        moving = cv2.bitwise_or(changes.changed(before, self.picture), changes.changed(self.picture, before))
        moving = cv2.morphologyEx(moving, cv2.MORPH_OPEN, _SPECK) & self.steadier.shown
        return moving if cv2.countNonZero(moving) >= _LEAST_MOTION_PX else None
