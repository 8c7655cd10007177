"""Play back the seconds round a take: at speed, slowly or frame by frame."""

from __future__ import annotations

import time
from bisect import bisect_right
from collections.abc import Sequence

import cv2
import numpy as np

from setvision.pictures.arrays import Pixels
from setvision.table.events import Buzz

_SLOW = 0.25


class ReplayPlayer:
    def __init__(self, call: int, clip: Sequence[tuple[float, bytes]], buzzes: Sequence[Buzz]) -> None:
        self.call, self._clip, self._buzzes = call, clip, buzzes
        self._times = [frame_time for frame_time, _ in clip]
        self._position, self._speed, self._paused = self._times[0], 1.0, False
        self._ticked = time.monotonic()

    def key(self, key: str) -> bool:
        """False if the key is not one of the player's."""
        if key in (",", "."):
            self._paused = True
            self._position = self._times[min(max(self._index + (1 if key == "." else -1), 0), len(self._times) - 1)]
        elif key == " ":
            self._paused = not self._paused
        elif key == "z":
            self._speed, self._paused = _SLOW if self._speed == 1 else 1, False
        return key in (",", ".", " ", "z")

    def picture(self, size_wh: tuple[int, int]) -> Pixels:
        now = time.monotonic()
        self._position += 0 if self._paused else (now - self._ticked) * self._speed
        self._ticked = now
        if self._position > self._times[-1] + 0.5:
            self._position = self._times[0]
        return cv2.resize(
            np.asarray(cv2.imdecode(np.frombuffer(self._clip[self._index][1], np.uint8), cv2.IMREAD_COLOR)), size_wh
        )

    @property
    def headline(self) -> str:
        manner = "paused" if self._paused else "slow" if self._speed != 1 else "playing"
        return f"Replay of take {self.call}: {self._times[self._index] - self._times[0]:.2f} s, {manner}"

    @property
    def buzz_times(self) -> str:
        times = ", ".join(f"{buzz.player} at {buzz.time - self._times[0]:.2f} s" for buzz in self._buzzes)
        return f"Buzzes: {times}." if times else "Nobody buzzed."

    @property
    def _index(self) -> int:
        return max(0, bisect_right(self._times, self._position) - 1)
