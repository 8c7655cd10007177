"""OpenCV's window, opened only where that is known to work."""

from __future__ import annotations

import os
import queue
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import cv2

from setvision.errors import SetvisionError
from setvision.geometry import Point
from setvision.pictures.arrays import Pixels, shrink
from setvision.window.keys import key_name

if TYPE_CHECKING:
    from setvision.window.x11_digits import X11Digits

FIRST_SIZE = (1280, 672)
"""What a 1366 x 768 screen has left beside a title bar and a task bar."""

_TITLE = "setvision"
_PROBE = "import cv2; cv2.namedWindow('setvision'); cv2.waitKey(1)"
_DRAG_PX = 25
_POLL_MS = 8
_LOOK_SECONDS = 0.2
_SWITCH_SECONDS = 0.001
_MOST_SCALE = 2.5


@dataclass(frozen=True)
class Key:
    """`pressed_at` is on the monotonic clock."""

    name: str
    pressed_at: float


@dataclass(frozen=True)
class Gesture:
    """A drag, or with no `end` a click, in the shown picture's pixels."""

    start: Point
    end: Point | None = None


def has_desktop() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


@cache
def display_works() -> bool:
    """With no usable display OpenCV aborts the process, so a child tries first."""
    if not has_desktop():
        return False
    try:
        return subprocess.run([sys.executable, "-P", "-c", _PROBE], capture_output=True, timeout=20).returncode == 0
    except subprocess.TimeoutExpired:
        return False


class Window:
    """Make, `run` and close it on the main thread, as macOS demands. The rest is for the work that it runs.

    The main thread does nothing but draw and poll, so a key's time is that of its press, however slow a frame is.
    """

    def __init__(self, remedy: str) -> None:
        if not display_works():
            raise SetvisionError(f"Cannot open a window: there is no display. {remedy}")
        cv2.namedWindow(_TITLE, cv2.WINDOW_NORMAL | cv2.WINDOW_GUI_NORMAL)
        cv2.setMouseCallback(_TITLE, self._mouse)
        self._digits = _x11_digits()
        self.closed = False
        self.scale = 1.0
        """By how much the user has enlarged the window."""
        self.dragging: tuple[Point, Point] | None = None
        self._inputs: queue.SimpleQueue[Key | Gesture] = queue.SimpleQueue()
        self._wanted: Pixels | None = None
        self._first_width = 0
        self._pressed_at: Point | None = None
        self._was_visible = self._reports_button = False

    def run(self, work: Callable[[], None]) -> None:
        """Keep the window alive until `work` returns. It runs on another thread, and must return once `closed`."""
        usual_interval = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)
        with ThreadPoolExecutor(1) as thread:
            try:
                working = thread.submit(work)
                self._poll_until(working.done)
            finally:
                self.closed = True
                sys.setswitchinterval(usual_interval)
        working.result()

    def show(self, picture_bgr: Pixels) -> None:
        """The picture is drawn later, and must not change."""
        self._wanted = picture_bgr

    def next_input(self, wait_seconds: float) -> Key | Gesture | None:
        try:
            return self._inputs.get(timeout=max(0, wait_seconds))
        except queue.Empty:
            return None

    def close(self) -> None:
        if self._digits:
            self._digits.close()
        with suppress(cv2.error):
            cv2.destroyWindow(_TITLE)
            cv2.waitKey(1)

    def _poll_until(self, done: Callable[[], bool]) -> None:
        shown, looked_at = None, 0.0
        while not (done() or self.closed):
            if (picture := self._wanted) is not None and picture is not shown:
                self._draw(shown := picture)
            self._hear_keys()
            self.closed = self._is_gone()  # At every poll, or the next picture would open it again.
            if shown is not None and time.monotonic() - looked_at > _LOOK_SECONDS:
                looked_at = time.monotonic()
                self._follow_size()

    def _hear_keys(self) -> None:
        name = key_name(cv2.waitKeyEx(_POLL_MS))
        for digit, pressed_at in self._digits.pressed() if self._digits else ():
            self._inputs.put(Key(digit, pressed_at))
        if name and not (self._digits and name.isdigit()):
            self._inputs.put(Key(name, time.monotonic()))

    def _draw(self, picture_bgr: Pixels) -> None:
        cv2.imshow(_TITLE, picture_bgr)
        if not self._first_width:
            self._first_width, height = _first_size(picture_bgr)
            cv2.resizeWindow(_TITLE, self._first_width, height)

    def _follow_size(self) -> None:
        with suppress(cv2.error):
            scale = min(_MOST_SCALE, max(1, cv2.getWindowImageRect(_TITLE)[2] / self._first_width))
            self.scale = scale if abs(scale - self.scale) * self._first_width > 3 else self.scale

    def _is_gone(self) -> bool:
        """Some back ends never report a window as visible, so only a change counts. On macOS, minimised is 0."""
        visible = False
        with suppress(cv2.error):
            visible = cv2.getWindowProperty(_TITLE, cv2.WND_PROP_VISIBLE) >= (0 if sys.platform == "darwin" else 1)
        self._was_visible |= visible
        return self._was_visible and not visible

    def _mouse(self, event: int, x: int, y: int, flags: int, _: object) -> None:
        if event in (cv2.EVENT_LBUTTONDOWN, cv2.EVENT_LBUTTONDBLCLK):
            self._pressed_at, self.dragging, self._reports_button = (x, y), None, False
            return
        if (start := self._pressed_at) is None:
            return
        held = bool(flags & cv2.EVENT_FLAG_LBUTTON)
        # macOS never reports a button released outside the picture: it is just no longer held.
        released_outside = event == cv2.EVENT_MOUSEMOVE and self._reports_button and not held
        self._reports_button |= held
        if not released_outside:
            self.dragging = (start, (x, y)) if max(abs(x - start[0]), abs(y - start[1])) > _DRAG_PX else None
        if released_outside or event == cv2.EVENT_LBUTTONUP:
            self._inputs.put(Gesture(*self.dragging or (start,)))
            self._pressed_at = self.dragging = None


def _x11_digits() -> X11Digits | None:
    if sys.platform != "linux" or not os.environ.get("DISPLAY"):
        return None
    try:
        from setvision.window.x11_digits import X11Digits
    except OSError:  # The system's libxcb is not where Python looks. OpenCV's keys will do.
        return None
    cv2.waitKey(_POLL_MS)  # Qt puts the window on the screen.
    return X11Digits.of_window(_TITLE)


def _first_size(picture_bgr: Pixels) -> tuple[int, int]:
    height, width = picture_bgr.shape[:2]
    scale = min(FIRST_SIZE[0] / width, FIRST_SIZE[1] / height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def show_picture(picture_bgr: Pixels) -> None:
    """Show one picture until a key is pressed or the window is closed."""

    def wait_for_key() -> None:
        scale = 0.0
        while not (window.closed or isinstance(window.next_input(0.1 if scale else 0), Key)):
            if scale != window.scale:  # The window's own shrinking would break up the text.
                scale, (width, height) = window.scale, _first_size(picture_bgr)
                window.show(shrink(picture_bgr, (round(width * scale), round(height * scale))))

    with closing(Window("Use -o to write the picture to a file.")) as window:
        window.run(wait_for_key)
