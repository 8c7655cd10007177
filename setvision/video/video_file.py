"""A video file: every frame, at the time stamped on it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from setvision.errors import SourceError
from setvision.video.containers import examine
from setvision.video.frames import USUAL_RATE, Frame, check_size
from setvision.video.opencv_files import open_capture, stored_times

_RATE_LIMITS = (0.5, 240)
_FRAMES_TIMED = 60
_DAMAGED_FRAMES_SKIPPED = 30
_SLACK_IF_CUT, _SLACK_IF_WHOLE = 0.5, 2  # Seconds that the picture may lack before the file is called damaged.
_REPEAT_SECONDS = 0.1
_LONGEST_REPEATED = 10  # Seconds. Everything has settled by then, and a stamp can jump by hours.
_DROPPED_STILLS_SECONDS, _LAST_STILL_SECONDS = 1, 2


class VideoFile:
    """Screen recorders store nothing while the picture is still. Such a gap is filled with the frame before it."""

    is_live = False
    clock = trouble = None

    def __init__(self, path: Path) -> None:
        self.name, self.ended = str(path), False
        self._container = examine(path)
        self._capture = open_capture(path)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        width, height, rate, self._counted = map(
            self._capture.get,
            (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS, cv2.CAP_PROP_FRAME_COUNT),
        )
        by_count = self._counted / rate if 0 < self._counted < 1e8 and rate > 0 else None
        self.duration = self._container.seconds or by_count
        try:
            if self._capture.isOpened() and width * height > 0:
                check_size(int(width), int(height), self.name)
            self.rate = _usual_rate(path, rate)
            self._frames = self._filled(self._decoded())
            self._first = next(self._frames, None)
            if self._first is None:
                raise SourceError(f"Cannot read {path}: it is damaged or cut short, or is not a video. Copy it again.")
        except SourceError:
            self.close()
            raise

    def read(self) -> Frame | None:
        frame, self._first = self._first or next(self._frames, None), None
        self.ended = frame is None
        return frame

    def close(self) -> None:
        self._capture.release()

    def _decoded(self) -> Iterator[Frame]:
        time, count, failures = -1.0, 0, 0
        while failures < _DAMAGED_FRAMES_SKIPPED:
            decoded, pixels = self._capture.read()
            failures = 0 if decoded else failures + 1
            if decoded:
                stamp = max(0.0, self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
                time, count = stamp if stamp > time else time + 1 / self.rate, count + 1
                yield Frame(time, pixels)
        if count and self._stops_short(time, count):
            part = f"past {time:.0f} s" if time + _SLACK_IF_WHOLE < (self.duration or 0) else "in full"
            raise SourceError(f"Cannot read {self.name} {part}: it is damaged or cut short. Copy it again.")

    def _stops_short(self, reached: float, count: int) -> bool:
        container = self._container
        if self.duration is None or count >= self._counted:
            return False
        if container.seconds or container.counts_frames:
            return self.duration - reached - 1 / self.rate > (_SLACK_IF_CUT if container.is_cut else _SLACK_IF_WHOLE)
        return container.is_cut

    def _filled(self, frames: Iterator[Frame]) -> Iterator[Frame]:
        frame, drops_stills = next(frames, None), False
        while frame:
            if following := next(frames, None):
                until = following.time
                drops_stills |= until - frame.time > _DROPPED_STILLS_SECONDS + 1 / self.rate
            else:  # The last still has no frame after it to say how long it lasted.
                until = max(self._container.seconds or 0, frame.time + _LAST_STILL_SECONDS * drops_stills)
            *earlier, last = self._times_shown(frame.time, until)
            yield from (Frame(time, frame.pixels_bgr.copy()) for time in earlier)  # The caller may draw on each.
            yield Frame(last, frame.pixels_bgr)
            frame = following

    def _times_shown(self, start: float, until: float) -> list[float]:
        if until - start <= 2.5 * max(_REPEAT_SECONDS, 1 / self.rate):
            return [start]
        count = round(min(until - start, _LONGEST_REPEATED) / _REPEAT_SECONDS)
        return [start + step * _REPEAT_SECONDS for step in range(count)]


def _usual_rate(path: Path, stated: float) -> float:
    """The rate while things move. A file that drops its still frames states only the average."""
    steps = np.diff(sorted(set(islice(stored_times(path), _FRAMES_TIMED))))
    timed = 1 / float(np.median(steps)) if len(steps) else 0
    rate = timed if timed > 1.25 * stated else stated
    return rate if _RATE_LIMITS[0] <= rate <= _RATE_LIMITS[1] else USUAL_RATE
