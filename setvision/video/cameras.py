"""Open and list cameras and streams, and say why one will not open."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path

import cv2

from setvision.errors import SourceError
from setvision.video.opencv_files import check_ffmpeg

NO_CAMERA = 'No camera opens. Plug one in and close programs that use it, or use a phone with "setvision serve --lan".'

_WANTED_WH = (1280, 720)
_WANTED_RATE = 30
_COMPRESSED = cv2.VideoWriter.fourcc(*"MJPG")  # Uncompressed 720p may give 10 frames a second.
_OPEN_MS, _READ_MS = 6000, 3000
_NUMBERS_TRIED = 10

_Make = tuple[str, int | None, int | None]


def open_camera(number: int) -> cv2.VideoCapture:
    on_windows = sys.platform == "win32"
    wanted = {
        cv2.CAP_PROP_FOURCC: _COMPRESSED,
        cv2.CAP_PROP_FRAME_WIDTH: _WANTED_WH[0],
        cv2.CAP_PROP_FRAME_HEIGHT: _WANTED_WH[1],
    }
    if on_windows:  # The default back end is slow to open, and DirectShow restarts for each thing set afterwards.
        capture = cv2.VideoCapture(number, cv2.CAP_DSHOW, [each for pair in wanted.items() for each in pair])
        if capture.isOpened() and capture.get(cv2.CAP_PROP_FRAME_WIDTH) == _WANTED_WH[0]:
            return capture
        capture.release()
    capture = cv2.VideoCapture(number, cv2.CAP_DSHOW if on_windows else cv2.CAP_ANY)
    if not capture.isOpened():
        raise SourceError(_why_closed(number))
    for what, value in {**wanted, cv2.CAP_PROP_FPS: _WANTED_RATE}.items():
        capture.set(what, value)
    if on_windows:  # DirectShow may drop the format when the size or the rate changes.
        capture.set(cv2.CAP_PROP_FOURCC, _COMPRESSED)
    return capture


class SameCamera:
    """Opens one camera again and again. Numbers change hands when a camera is unplugged, so it is known by its make."""

    def __init__(self, number: int) -> None:
        self._number = number
        self._make: _Make | None = None
        self._twins = 0
        self._mode: str | None = None

    def open(self) -> cv2.VideoCapture:
        makes = _makes()
        if self._mode is None:
            self._make = makes.get(self._number)
            self._twins = list(makes.values()).count(self._make) if self._make else 0
        elif self._make:
            alike = [number for number, make in sorted(makes.items()) if make == self._make]
            if len(alike) < self._twins:  # Of two of one make, the one that is left may be the other.
                raise SourceError(f"Camera {self._number} is not plugged in.")
            self._number = self._number if self._number in alike else alike[0]
        capture = open_camera(self._number)
        self._mode = self._mode or describe_mode(capture)
        if not self._make and describe_mode(capture) != self._mode:
            capture.release()
            raise SourceError(f"Camera {self._number} is now another camera.")
        return capture


def open_stream(url: str, shown_as: str) -> cv2.VideoCapture:
    if not url.isprintable():  # OpenCV crashes on text that is not UTF-8.
        raise SourceError(
            f"Cannot open {shown_as}: the address holds a character that cannot be in one. Type it again."
        )
    check_ffmpeg()
    _silence_opencv()
    timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _OPEN_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, _READ_MS]
    capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, timeouts)
    if not capture.isOpened():
        raise SourceError(f"Cannot open {shown_as}. Check the address, and that the camera app is running.")
    return capture


def describe_mode(capture: cv2.VideoCapture) -> str:
    """What the camera granted, which may not be what was asked."""
    width, height, rate = map(capture.get, (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS))
    return f"{width:.0f} x {height:.0f}" + (f" at {rate:.0f} frames a second" if 0 < rate < 500 else "")


def list_cameras() -> dict[int, str]:
    """The mode of each camera that opens, by its number."""
    modes = {}
    for number in range(_NUMBERS_TRIED):
        with suppress(SourceError):
            capture = open_camera(number)
            modes[number] = describe_mode(capture)
            capture.release()
    return modes


def _makes() -> dict[int, _Make]:
    """Each camera's name and USB ids by its number, or nothing where the system will not say."""
    back_end = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
    try:
        from cv2_enumerate_cameras import enumerate_cameras

        return {camera.index: (camera.name, camera.vid, camera.pid) for camera in enumerate_cameras(back_end)}
    except (ImportError, OSError, RuntimeError):
        return {}


def _silence_opencv() -> None:
    """Its warnings quote the URL with its password, and on Windows it may not see the variable that stops them."""
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)


def _device(number: int) -> Path:
    return Path(f"/dev/video{number}")


def _why_closed(number: int) -> str:
    start = f"Cannot open camera {number}"
    if sys.platform == "darwin":  # The first try fails while macOS is still asking.
        return f"{start}. Plug it in, allow the terminal to use the camera in Privacy & Security, and try again."
    if sys.platform != "linux":
        return f"{start}. Plug it in, close other programs that use it, and allow the camera in your privacy settings."
    if not _device(number).exists():
        return f'{start}: there is no such camera. Plug one in, or see "setvision watch --list-cameras".'
    if not os.access(_device(number), os.R_OK | os.W_OK):
        return f'{start}: permission denied. Run "sudo usermod -aG video $USER", then log in again.'
    return f"{start}: it may be in use. Close other programs that use the camera."
