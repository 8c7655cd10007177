"""The seconds round each take, kept as small JPEGs in bounded memory."""

from __future__ import annotations

from collections import deque

from setvision.pictures.arrays import Pixels
from setvision.pictures.encoding import as_jpeg

BEFORE_SECONDS, AFTER_SECONDS = 7, 3  # A ruling comes after the grab, and disputes are about its start.

_SIDE = 640
_FRAME_SECONDS = 0.06
_MAX_BYTES = 48 << 20

Clip = list[tuple[float, bytes]]


class Replays:
    """When memory is full, the oldest take's clip goes."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, bytes]] = deque()
        self._clips: dict[int, Clip] = {}
        self._open_until: dict[int, float] = {}

    def add(self, time: float, frame_bgr: Pixels, moving: bool) -> None:
        """A still table needs few frames."""
        if self._recent and time - self._recent[-1][0] < (_FRAME_SECONDS if moving else 4 * _FRAME_SECONDS):
            return
        frame = (time, as_jpeg(frame_bgr, _SIDE, 65))
        self._recent.append(frame)
        while self._recent[0][0] < time - BEFORE_SECONDS:
            self._recent.popleft()
        self._open_until = {
            call: until for call, until in self._open_until.items() if until >= time and call in self._clips
        }
        for call in self._open_until:
            self._clips[call].append(frame)

    def mark(self, call: int, time: float) -> None:
        self._clips[call], self._open_until[call] = list(self._recent), time + AFTER_SECONDS
        while sum(len(jpeg) for clip in self._clips.values() for _, jpeg in clip) > _MAX_BYTES:
            del self._clips[next(iter(self._clips))]

    def clip(self, call: int) -> Clip:
        return list(self._clips.get(call, ()))
