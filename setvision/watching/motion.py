"""A small, steadied copy of the video, and how long each pixel of it has been still."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from setvision.geometry import Point, Quad, centre, in_box
from setvision.pictures.arrays import Floats, Pixels, shrink, warped
from setvision.watching import changes
from setvision.watching.steadying import Steadier

_SMALL_SIDE = 320
_SPECK = np.ones((2, 2), np.uint8)
_LEAST_MOTION_PX = 6
_STILL_AT_FIRST = 0.1  # Seconds, so that the cards in a first frame count as lying there.
_GRADUAL_GAIN = (0.85, 1.18)  # A greater jump is a light switch or a covered lens, and counts as motion.


class Motion:
    """Compares each frame with the one before. `picture` is small, and in a view that stays fixed to the table."""

    def __init__(self, time: float, frame_bgr: Pixels) -> None:
        height, width = frame_bgr.shape[:2]
        scale = _SMALL_SIDE / max(width, height)
        self.frame_wh = width, height
        self._size_wh = max(16, round(width * scale)), max(16, round(height * scale))
        self.to_unsteadied = self._to_steady = np.diag([self._size_wh[0] / width, self._size_wh[1] / height, 1])
        self.to_frame: Floats = np.linalg.inv(self._to_steady)
        """The homography from the steady picture to the frame."""
        self.picture = self.unsteadied = self._shrunk(frame_bgr)
        self._steadier = Steadier(self.unsteadied)
        self.shown = self._steadier.shown()
        self._moved_at = np.full(self.picture.shape[:2], time - _STILL_AT_FIRST, np.float64)
        self.still_seconds: Floats = np.full(self.picture.shape[:2], _STILL_AT_FIRST, np.float32)

    @property
    def drift(self) -> float:
        return self._steadier.drift

    def add(self, time: float, frame_bgr: Pixels) -> bool:
        """Take in the next frame. True if anything in it moved."""
        self.unsteadied = self._shrunk(frame_bgr)
        self._follow_camera()
        now, moving = self._compared()
        moved = cv2.countNonZero(moving) >= _LEAST_MOTION_PX
        if moved:
            self._moved_at[moving > 0] = time
        self.picture, self.still_seconds = now, (time - self._moved_at).astype(np.float32)
        return moved

    def in_steady_view(self, points: Quad) -> Floats:
        return warped(points, self._to_steady)

    def shows(self, quad: Quad) -> bool:
        return in_box((0, 0, *self.frame_wh), centre(quad))

    def still_for(self, outline: Sequence[Point]) -> float:
        """Seconds since anything moved inside a convex outline, or anywhere if it is empty."""
        mask = changes.footprint(self.picture.shape, [self.in_steady_view(tuple(outline))]) if outline else None
        return float(cv2.minMaxLoc(self.still_seconds, mask)[0])

    def _follow_camera(self) -> None:
        """On every frame, since a slow sway is no motion between two of them and yet adds up."""
        before = self._steadier.to_frame
        self._steadier.follow(self.unsteadied)
        if self._steadier.to_frame is not before:
            self.to_frame = np.linalg.inv(self.to_unsteadied) @ self._steadier.to_frame
            self._to_steady = np.linalg.inv(self.to_frame)
            self.shown = self._steadier.shown()

    def _shrunk(self, frame_bgr: Pixels) -> Pixels:
        return cv2.GaussianBlur(shrink(frame_bgr, self._size_wh), (3, 3), 0)

    def _compared(self) -> tuple[Pixels, Pixels]:
        now = self._steadier.steady(self.unsteadied)
        before = changes.exposed_like(self.picture, changes.exposure_gain(self.picture, now).clip(*_GRADUAL_GAIN))
        moving = cv2.bitwise_or(changes.changed(before, now), changes.changed(now, before))
        return now, cv2.morphologyEx(moving, cv2.MORPH_OPEN, _SPECK) & self.shown
