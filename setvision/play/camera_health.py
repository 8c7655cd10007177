"""Whether a live camera is still giving pictures, and new ones."""

from __future__ import annotations

from collections import deque
from itertools import pairwise
from statistics import median
from typing import Literal

import numpy as np

from setvision.pictures.arrays import Pixels
from setvision.table.events import Halt

CameraState = Literal["none", "on", "lost", "frozen"]

_SILENT_SECONDS = 1.3  # Screens must say so within two seconds.
_FLAT_LEVELS = 8
_SLOWEST_GAP_SECONDS = 0.23  # The referee is measured down to five frames a second.
_FRAMES_TIMED = 10


class CameraHealth:
    def __init__(self) -> None:
        self.fault: Halt | None = None
        self._heard_at: float | None = None
        self._glance: Pixels | None = None
        self._changed_at = 0.0
        self._times: deque[float] = deque(maxlen=_FRAMES_TIMED)

    @property
    def is_slow(self) -> bool:
        gaps = [later - earlier for earlier, later in pairwise(self._times)]
        return 2 * len(gaps) >= _FRAMES_TIMED and median(gaps) > _SLOWEST_GAP_SECONDS

    @property
    def state(self) -> CameraState:
        if self.fault is Halt.LOST:
            return "lost"
        if self.fault is Halt.FROZEN:
            return "frozen"
        return "none" if self._heard_at is None else "on"

    def see(self, time: float, frame_bgr: Pixels, from_sensor: bool) -> None:
        """A sensor's noise never repeats. A film or a stream of a still table may."""
        self._times.append(time)
        glance = frame_bgr[::9, ::9].copy()
        if not from_sensor or self._glance is None or not np.array_equal(glance, self._glance):
            self._glance, self._changed_at = glance, time
        is_stuck = time - self._changed_at > _SILENT_SECONDS
        self.fault = (Halt.FROZEN if np.ptp(glance) > _FLAT_LEVELS else Halt.COVERED) if is_stuck else None

    def heard(self, now: float) -> None:
        self._heard_at = now

    def has_gone_quiet(self, now: float) -> bool:
        if is_quiet := self._heard_at is not None and now - self._heard_at > _SILENT_SECONDS:
            self.fault, self._glance = Halt.LOST, None
        return is_quiet
