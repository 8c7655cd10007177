"""A video file: every frame, at the time stamped on it."""

from __future__ import annotations

from pathlib import Path

import cv2

from setvision.errors import SourceError
from setvision.video.frames import USUAL_RATE, Frame

_DAMAGED_FRAMES_SKIPPED = 30
_CUT_SHORT_SECONDS = 2


class VideoFile:
    is_live = False
    clock = trouble = None

    def __init__(self, path: Path) -> None:
        self.name, self.ended = str(path), False
        self._capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        rate, frames = self._capture.get(cv2.CAP_PROP_FPS), self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.rate = rate if 0.5 <= rate <= 240 else USUAL_RATE
        self.duration = frames / rate if 0 < frames < 1e8 and rate > 0 else None
        self._time: float | None = None
        self._next = self._decode()
        if self._next is None:
            raise SourceError(f"Cannot read {path}: it is damaged, or is not a video. Copy it again.")

    def read(self) -> Frame | None:
        frame, self._next = self._next or self._decode(), None
        if frame is None:
            self.ended = True
            reached = self._time or 0
            if self.duration and self.duration - reached > max(_CUT_SHORT_SECONDS, 0.1 * self.duration):
                raise SourceError(
                    f"Cannot read {self.name} past {reached:.0f} s: it is damaged or cut short. Copy it again."
                )
        return frame

    def close(self) -> None:
        self._capture.release()

    def _decode(self) -> Frame | None:
        for _ in range(_DAMAGED_FRAMES_SKIPPED):
            decoded, pixels = self._capture.read()
            if decoded:
                stamp = max(0.0, self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
                self._time = stamp if self._time is None or stamp > self._time else self._time + 1 / self.rate
                return Frame(self._time, pixels)
        return None
