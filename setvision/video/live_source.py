"""A camera or a stream: only its newest frame is kept, and when it is lost it is opened again."""

from __future__ import annotations

import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import cv2
import numpy as np

from setvision.errors import SourceError
from setvision.pictures.arrays import Pixels
from setvision.video.cameras import describe_mode
from setvision.video.frames import USUAL_RATE, Frame, check_size

_FIRST_FRAME_SECONDS = 12
_LOST_SECONDS = 1.5
_FROZEN_SECONDS = 3  # An unplugged camera can repeat its last frame. A real sensor's noise never does.
_FROZEN_IF_COMPRESSED_SECONDS = 20  # H.264 repeats a still table exactly, from one key frame to the next.
_CHANGES_REMEMBERED, _TILES = 30, 8
_NOISE_SHARE, _NOISE_SECONDS = 0.25, 0.7  # Noise changes at least this much of the picture, this often.
_RETRY_SECONDS = 0.5
_WAIT_SECONDS = 0.1
_FAILED_READS = 5
_CLOSING_SECONDS = 7


class LiveSource:
    is_live = True
    ended = False
    duration: float | None = None
    rate = USUAL_RATE

    def __init__(self, name: str, opener: Callable[[], cv2.VideoCapture]) -> None:
        self.name, self._opener = name, opener
        self._is_camera = "://" not in name
        self._arrived = threading.Condition()
        self._newest: Frame | None = None
        self._failure: Exception | None = None
        self._closing = threading.Event()
        self._started, self._last_frame_at = time.perf_counter(), time.monotonic()
        self._were_noise: deque[bool] = deque(maxlen=_CHANGES_REMEMBERED)
        self.mode = ""
        # macOS asks for permission on the main thread only. Elsewhere a thread keeps a slow open interruptible.
        first = opener() if sys.platform == "darwin" else None
        self._thread = threading.Thread(target=self._run, args=(first,), daemon=True)
        self._thread.start()
        deadline = time.monotonic() + _FIRST_FRAME_SECONDS
        with self._arrived:
            while not (self._newest or self._failure) and time.monotonic() < deadline:
                self._arrived.wait(_WAIT_SECONDS)  # On Windows, Ctrl-C cannot end a wait on a lock.
        if self._newest is None:
            self.close()
            raise self._failure or self._silent()

    def clock(self) -> float:
        return time.perf_counter() - self._started  # On Windows, the monotonic clock may move only every 15.6 ms.

    @property
    def trouble(self) -> str | None:
        if time.monotonic() - self._last_frame_at < _LOST_SECONDS:
            return None
        if self._is_camera and sys.platform == "darwin":  # OpenCV may never again open one that was unplugged.
            return f"Lost {self.name}. Check its cable. If it stays lost, quit and start again (a game with --resume)."
        return f"Lost {self.name}. Check its {'cable' if self._is_camera else 'app and the network'}. Trying again."

    def read(self) -> Frame | None:
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest or self._failure, _WAIT_SECONDS)
            if self._failure:
                raise self._failure
            frame, self._newest = self._newest, None
        return frame

    def close(self) -> None:
        self._closing.set()
        self._thread.join(_CLOSING_SECONDS)  # Exiting while OpenCV is inside a read can abort the process.

    def _silent(self) -> SourceError:
        remedy = "Close other programs that use it" if self._is_camera else "Check that the address is of its video"
        return SourceError(f"No picture comes from {self.name}. {remedy}.")

    def _run(self, first: cv2.VideoCapture | None) -> None:
        try:
            if not self._pump(first or self._opener()):
                raise self._silent()
            while not self._closing.wait(_RETRY_SECONDS):
                with suppress(SourceError, cv2.error):
                    self._pump(self._opener())
        except Exception as error:
            with self._arrived:
                self._failure = self._silent() if isinstance(error, cv2.error) else error
                self._arrived.notify_all()

    def _pump(self, capture: cv2.VideoCapture) -> bool:
        """Pass frames on until the source fails. True if there were any."""
        self.mode = self.mode or describe_mode(capture)
        last, changed_at, failures = None, time.monotonic(), 0
        try:
            while not self._closing.is_set() and failures < (_FAILED_READS if self._is_camera else 1):
                decoded, pixels = capture.read()
                failures = 0 if decoded else failures + 1
                if not decoded:
                    self._closing.wait(_WAIT_SECONDS)
                    continue
                now, glance = time.monotonic(), pixels[::9, ::9].copy()
                if last is None:
                    check_size(pixels.shape[1], pixels.shape[0], self.name)
                    changed_at = now
                elif share := _share_changed(glance, last):
                    self._were_noise.append(share >= _NOISE_SHARE and now - changed_at < _NOISE_SECONDS)
                    changed_at = now
                last, has_noise = glance, bool(self._were_noise) and all(self._were_noise)
                patience = _FROZEN_SECONDS if has_noise else _FROZEN_IF_COMPRESSED_SECONDS
                if self._is_camera and now - changed_at > patience:
                    self._last_frame_at = changed_at
                    break
                self._publish(Frame(self.clock(), pixels, self._is_camera and has_noise))
        finally:
            capture.release()
        return last is not None

    def _publish(self, frame: Frame) -> None:
        with self._arrived:
            self._newest, self._last_frame_at = frame, time.monotonic()
            self._arrived.notify_all()


def _share_changed(glance: Pixels, last: Pixels) -> float:
    """Of the picture's tiles. A sensor's noise changes them all, and a phone that poses as a webcam only a few."""
    if glance.shape != last.shape:
        return 1
    bands = np.array_split(glance != last, _TILES)
    return sum(bool(tile.any()) for band in bands for tile in np.array_split(band, _TILES, axis=1)) / _TILES**2
