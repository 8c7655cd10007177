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
from setvision.window.display import Gesture, Key, Window

ENDED = "The video has ended. Press Q to quit."

_IDLE_SECONDS = 0.04

Recording = tuple[VideoWriter, Callable[[], Pixels]]


class Screen(Protocol):
    """What a command does with frames, keys and clicks. Points are pixels of the latest picture."""

    trouble: str | None
    """Why no frames are coming. The loop sets it."""

    @property
    def quitting(self) -> bool: ...

    @property
    def holding(self) -> bool:
        """The user has stopped the picture, so a file waits."""

    def add(self, frame: Frame) -> None: ...
    def tick(self) -> None:
        """Time has passed for a live source, with a frame or without."""

    def picture(self, scale: float = 1) -> Pixels: ...
    def key(self, key: str, pressed_at: float | None = None) -> None:
        """`pressed_at` is on the clock of a live source."""

    def click(self, point: Point) -> None: ...
    def drag(self, start: Point, end: Point) -> None: ...


class Loop:
    def __init__(self, source: Source, screen: Screen, window: Window | None, tell: Callable[[str], None]) -> None:
        self._source, self._screen, self._window, self._tell = source, screen, window, tell
        self._due = time.monotonic()  # When the latest frame of a file should be on screen.
        self._latest_time: float | None = None

    def run(self, progress: Callable[[float], None], recording: Recording | None = None) -> None:
        """Until the user quits, or until a file ends where there is no window."""
        if self._window:
            self._window.run(lambda: self._play(progress, recording))
        else:
            self._play(progress, recording)

    def _play(self, progress: Callable[[float], None], recording: Recording | None) -> None:
        screen, window = self._screen, self._window
        while not (screen.quitting or (window.closed if window else self._source.ended)):
            if frame := self._next_frame():
                screen.add(frame)
                progress(frame.time)
                if recording:
                    recording[0].write(frame, recording[1]())
            if self._source.is_live:
                screen.tick()
            if window:
                self._show(window)
                self._listen(window, until=self._next_due(frame))

    def _next_frame(self) -> Frame | None:
        source, screen = self._source, self._screen
        if source.ended or (screen.holding and not source.is_live):
            return None
        frame = source.read()
        trouble = ENDED if source.ended else source.trouble
        if source.is_live and trouble != screen.trouble:
            self._tell(trouble or f"The picture from {source.name} is back.")
        screen.trouble = trouble
        return frame

    def _show(self, window: Window) -> None:
        picture = self._screen.picture(window.scale)
        if dragging := window.dragging:
            start, end = ((round(x), round(y)) for x, y in dragging)
            picture = cv2.rectangle(picture.copy(), start, end, WHITE, 2)
        window.show(picture)

    def _listen(self, window: Window, until: float) -> None:
        screen, clock = self._screen, self._source.clock
        while not screen.quitting and (given := window.next_input(until - time.monotonic())):
            match given:
                case Key(name, pressed_at):
                    screen.key(name, clock() - (time.monotonic() - pressed_at) if clock else None)
                case Gesture(start, end):
                    screen.click(start) if end is None else screen.drag(start, end)
            if time.monotonic() < until:
                self._show(window)

    def _next_due(self, frame: Frame | None) -> float:
        """A file plays at its own speed, and does not rush to catch up after a delay."""
        now = time.monotonic()
        if self._source.is_live:
            return now
        if frame is None:
            return now + _IDLE_SECONDS
        step = min(1, frame.time - (self._latest_time or 0))
        self._due, self._latest_time = max(self._due + step, now - 0.2), frame.time
        return self._due
