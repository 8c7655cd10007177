"""OpenCV's window, opened only where that is known to work."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import cv2

from setvision.errors import SetvisionError
from setvision.geometry import Point
from setvision.pictures.arrays import Pixels

ESCAPE = "\x1b"

_TITLE = "setvision"
_FIRST_SIZE = (1280, 860)
_PROBE = "import cv2; cv2.namedWindow('setvision'); cv2.waitKey(1)"
_DRAG_PX = 25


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
    """Use it from the main thread only, as macOS demands. Points are in the shown picture's pixels."""

    def __init__(self, remedy: str) -> None:
        if not display_works():
            raise SetvisionError(f"Cannot open a window: there is no display. {remedy}")
        cv2.namedWindow(_TITLE, cv2.WINDOW_NORMAL | cv2.WINDOW_GUI_NORMAL)
        cv2.setMouseCallback(_TITLE, self._mouse)
        self.dragging: tuple[Point, Point] | None = None
        self._pressed_at: Point | None = None
        self._gestures: list[tuple[Point, Point | None]] = []
        self._sized = self._was_visible = False

    def show(self, picture_bgr: Pixels) -> None:
        cv2.imshow(_TITLE, picture_bgr)
        if not self._sized:
            height, width = picture_bgr.shape[:2]
            scale = min(_FIRST_SIZE[0] / width, _FIRST_SIZE[1] / height)
            cv2.resizeWindow(_TITLE, round(width * scale), round(height * scale))
            self._sized = True

    def key(self, wait_seconds: float) -> str:
        """The key pressed while waiting, in lower case, or ""."""
        code = cv2.waitKey(max(1, round(1000 * wait_seconds)))
        return "" if code < 0 else chr(code & 0xFF).lower()

    def deliver_gestures(self, click: Callable[[Point], None], drag: Callable[[Point, Point], None]) -> None:
        gestures, self._gestures = self._gestures, []
        for start, end in gestures:
            click(start) if end is None else drag(start, end)

    @property
    def was_closed(self) -> bool:
        """Some back ends never report a window as visible, so only a change counts."""
        visible = False
        with suppress(cv2.error):
            visible = cv2.getWindowProperty(_TITLE, cv2.WND_PROP_VISIBLE) >= 1
        self._was_visible |= visible
        return self._was_visible and not visible

    def close(self) -> None:
        with suppress(cv2.error):
            cv2.destroyWindow(_TITLE)
            cv2.waitKey(1)

    def _mouse(self, event: int, x: int, y: int, _flags: int, _: object) -> None:
        if event in (cv2.EVENT_LBUTTONDOWN, cv2.EVENT_LBUTTONDBLCLK):
            self._pressed_at = (x, y)
        elif (start := self._pressed_at) is not None:
            far = max(abs(x - start[0]), abs(y - start[1])) > _DRAG_PX
            self.dragging = (start, (x, y)) if far else None
            if event == cv2.EVENT_LBUTTONUP:
                self._gestures.append((start, (x, y) if far else None))
                self._pressed_at = self.dragging = None


def show_picture(picture_bgr: Pixels) -> None:
    """Show one picture until a key is pressed or the window is closed."""
    window = Window("Use -o to write the picture to a file.")
    try:
        window.show(picture_bgr)
        while not (window.key(0.1) or window.was_closed):
            pass
    finally:
        window.close()
