"""Keep a game's frames in its record, so that `referee` can play them through again."""

from __future__ import annotations

import math
import queue
import threading
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import cv2

from setvision.errors import os_cause
from setvision.pictures.arrays import Pixels, shrink
from setvision.pictures.encoding import as_jpeg
from setvision.video.frames import MAX_SIDE
from setvision.video.kept_film import FILM_NAME, entries, packed

MAX_FILM_MB = 1000

_QUALITY = 85
_STILL_SECONDS = 1.0  # A still table is stored this often. The frames between keep only their times.
_MOST_TIMES = 500  # As many as a JPEG's comment is sure to hold.
_NOISE = 8  # Grey levels by which a frame, an eighth the size, may differ and still be the same picture.
_WAITING_PICTURES = 200
_CLOSING_SECONDS = 10


class FilmRecorder:
    """`add` never waits for the disk. Once the film is full or cannot be written, `warn` hears of it and it stops.

    A film that is already in the record is carried on. With `replaying`, the frames that it holds are about to
    be given again, and are passed over. Otherwise what is added follows them, whatever its times.
    """

    def __init__(
        self, record: Path, warn: Callable[[str], None], replaying: bool = False, limit_mb: float = MAX_FILM_MB
    ) -> None:
        self.path = record / FILM_NAME
        self.trouble: str | None = None
        """Why the film has stopped."""
        self._warn, self._limit_mb = warn, limit_mb
        self._held: tuple[bytes, list[float], Pixels] | None = None
        self._waiting: queue.Queue[tuple[bytes, list[float]] | None] = queue.Queue()
        self._size: int | None = None
        self._ends_at, self._delay = -math.inf, 0.0 if replaying else None
        self._start()

    def _start(self) -> None:
        self._thread = threading.Thread(target=self._write, daemon=True)
        self._thread.start()

    def add(self, time: float, frame_bgr: Pixels) -> None:
        if self.trouble:
            return
        glance = shrink(frame_bgr, (frame_bgr.shape[1] // 8, frame_bgr.shape[0] // 8))
        if self._held:
            _, times, before = self._held
            is_same = glance.shape == before.shape and cv2.norm(glance, before, cv2.NORM_INF) <= _NOISE
            if is_same and time - times[0] < _STILL_SECONDS and len(times) < _MOST_TIMES:
                times.append(time)
                return
        self.flush()
        self._held = (as_jpeg(frame_bgr, MAX_SIDE, _QUALITY), [time], glance)

    def close(self) -> None:
        self.finish()
        self._thread.join(_CLOSING_SECONDS)

    def finish(self) -> None:
        """End the film, and let the disk take its time."""
        self.flush()
        self._waiting.put(None)

    def flush(self) -> None:
        if self._held and self._waiting.qsize() >= _WAITING_PICTURES:
            self._stop("The film has stopped, because the disk is too slow.")
        elif self._held:
            self._waiting.put(self._held[:2])
        self._held = None

    def _write(self) -> None:
        try:
            with self.path.open("a+b") as file:
                self._append_to(file)
        except OSError as error:
            self._stop(f"The film has stopped: {os_cause(error)}.")

    def _append_to(self, file: BinaryIO) -> None:
        if self._size is None:
            self._size = 0
            for entry in entries(file):
                self._size, self._ends_at = entry.end, entry.times[-1]
            file.truncate(self._size)  # A power cut can leave rubbish after the last whole picture.
        ends_at = self._ends_at
        for jpeg, times in iter(self._waiting.get, None):
            if self._delay is None:
                self._delay = ends_at + _STILL_SECONDS - times[0] if times[0] <= ends_at else 0
            if not (new_times := [time + self._delay for time in times if time + self._delay > ends_at]):
                continue
            picture = packed(jpeg, new_times)
            self._size += len(picture)
            if self._size > self._limit_mb * 10**6:
                self._stop(f"The film is full, at {self._limit_mb:g} MB, and has stopped.")
                return
            file.write(picture)
            file.flush()

    def _stop(self, why: str) -> None:
        if not self.trouble:
            self.trouble = f"{why} The game goes on."
            self._warn(self.trouble)
