"""The loop that feeds a source to a screen, and the screen to the window and the video file."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Protocol

import cv2

from setvision.geometry import Point
from setvision.overlay.text import WHITE
from setvision.pictures.arrays import Pixels
from setvision.video.frames import Frame, Source
from setvision.video.video_writer import VideoWriter
from setvision.window.display import Window

ENDED = "The video has ended. Press Q to quit."

_IDLE_SECONDS = 0.04


class Screen(Protocol):
    """What a command does with frames, keys and clicks."""

    trouble: str | None
    """Why no frames are coming. The loop sets it."""
    quitting: bool

    @property
    def holding(self) -> bool:
        """The user has stopped the picture, so a file waits."""

    def add(self, frame: Frame) -> None: ...
    def wait(self, seconds: float) -> None:
        """A live source gave no frame for this long."""

    def picture(self) -> Pixels: ...
    def key(self, key: str) -> None: ...
    def click(self, point: Point) -> None: ...
    def drag(self, start: Point, end: Point) -> None: ...


class Loop:
    def __init__(self, source: Source, screen: Screen, window: Window | None, tell: Callable[[str], None]) -> None:
        self._source, self._screen, self._window, self._tell = source, screen, window, tell
        self._due = time.monotonic()  # When the latest frame of a file should be on screen.
        self._latest_time: float | None = None

    def run(
        self, progress: Callable[[float], None], recording: tuple[VideoWriter, Callable[[], Pixels]] | None = None
    ) -> None:
        """Until the user quits, or until a file ends where there is no window."""
        while not self._screen.quitting and (self._window or not self._source.ended):
            frame = self._next_frame()
            if frame:
                self._screen.add(frame)
                progress(frame.time)
                if recording:
                    recording[0].write(frame, recording[1]())
            if self._window:
                self._show(self._window, frame)

    def _next_frame(self) -> Frame | None:
        source, screen = self._source, self._screen
        if source.ended or (screen.holding and not source.is_live):
            return None
        started = time.monotonic()
        frame = source.read()
        trouble = ENDED if source.ended else source.trouble
        if source.is_live and trouble != screen.trouble:
            self._tell(trouble or f"The picture from {source.name} is back.")
        screen.trouble = trouble
        if frame is None and source.is_live and trouble:
            screen.wait(time.monotonic() - started)
        return frame

    def _show(self, window: Window, frame: Frame | None) -> None:
        picture = self._screen.picture()
        if window.dragging:
            start, end = ((round(x), round(y)) for x, y in window.dragging)
            picture = cv2.rectangle(picture.copy(), start, end, WHITE, 2)
        window.show(picture)
        key = window.key(self._wait_after(frame))
        window.deliver_gestures(self._screen.click, self._screen.drag)  # First, since a key acts on the card clicked.
        if key:
            self._screen.key(key)
        self._screen.quitting |= window.was_closed

    def _wait_after(self, frame: Frame | None) -> float:
        """A file plays at its own speed, and does not rush to catch up after a delay."""
        if self._source.is_live:
            return 0
        if frame is None:
            return _IDLE_SECONDS
        step, now = min(1, frame.time - (self._latest_time or 0)), time.monotonic()
        self._due, self._latest_time = max(self._due + step, now - 0.2), frame.time
        return self._due - now
