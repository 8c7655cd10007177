"""A small, steadied copy of the video, and how long each pixel of it has been still."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from setvision.geometry import Point, Quad
from setvision.live import changes
from setvision.live.steadying import Steadier
from setvision.vision.arrays import Floats, Pixels, shrink, warped

_SMALL_SIDE = 320
_SPECK = np.ones((2, 2), np.uint8)
_LEAST_MOTION_PX = 6
_GRADUAL_GAIN = (0.85, 1.18)  # A greater jump is a light switch or a covered lens, and counts as motion.


class Motion:
    """Compares each frame with the one before, in a view that stays fixed to the table."""

    def __init__(self, time: float, frame_bgr: Pixels) -> None:
        height, width = frame_bgr.shape[:2]
        scale = _SMALL_SIDE / max(width, height)
        self.frame_wh = width, height
        self._size_wh = max(16, round(width * scale)), max(16, round(height * scale))
        self._enlarge = np.diag([width / self._size_wh[0], height / self._size_wh[1], 1])
        self.picture = self._small = self._shrunk(frame_bgr)
        self._steadier = Steadier(self._small)
        self._moved_at = np.full(self.picture.shape[:2], time - 0.1, np.float64)
        self.still_seconds: Floats = np.full(self.picture.shape[:2], 0.1, np.float32)

    @property
    def drift(self) -> float:
        return self._steadier.drift

    @property
    def to_frame(self) -> Floats:
        """The homography from the steady picture to the frame."""
        return np.asarray(self._enlarge @ self._steadier.to_frame)

    def add(self, time: float, frame_bgr: Pixels) -> bool:
        """Take in the next frame. True if anything in it moved."""
        self._small = self._shrunk(frame_bgr)
        now, moving = self._compared()
        if cv2.countNonZero(moving) >= _LEAST_MOTION_PX:
            self._steadier.follow(self._small)
            now, moving = self._compared()
        moved = cv2.countNonZero(moving) >= _LEAST_MOTION_PX
        if moved:
            self._moved_at[moving > 0] = time
        self.picture, self.still_seconds = now, (time - self._moved_at).astype(np.float32)
        return moved

    def in_steady_view(self, points: Quad) -> Floats:
        return warped(points, np.linalg.inv(self.to_frame))

    def still_for(self, outline: Sequence[Point]) -> float:
        """Seconds since anything moved inside a convex outline, or anywhere if it is empty."""
        mask = changes.footprint(self.picture.shape, [self.in_steady_view(tuple(outline))]) if outline else None
        return float(cv2.minMaxLoc(self.still_seconds, mask)[0])

    def _shrunk(self, frame_bgr: Pixels) -> Pixels:
        return cv2.GaussianBlur(shrink(frame_bgr, self._size_wh), (3, 3), 0)

    def _compared(self) -> tuple[Pixels, Pixels]:
        now = self._steadier.steady(self._small)
        before = changes.exposed_like(self.picture, changes.exposure_gain(self.picture, now).clip(*_GRADUAL_GAIN))
        return now, cv2.morphologyEx(
            cv2.bitwise_or(changes.changed(before, now), changes.changed(now, before)), cv2.MORPH_OPEN, _SPECK
        )
