"""Open and list cameras and streams, and say why one will not open."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path

import cv2

from setvision.errors import SourceError

NO_CAMERA = 'No camera opens. Plug one in and close programs that use it, or use a phone with "setvision serve --lan".'

_WANTED_WH = (1280, 720)
_WANTED_RATE = 30
_COMPRESSED = cv2.VideoWriter.fourcc(*"MJPG")  # Uncompressed 720p may give 10 frames a second.
_OPEN_MS, _READ_MS = 6000, 3000
_NUMBERS_TRIED = 10


def open_camera(number: int) -> cv2.VideoCapture:
    # On Windows the default back end can take many seconds to open.
    capture = cv2.VideoCapture(number, cv2.CAP_DSHOW if sys.platform == "win32" else cv2.CAP_ANY)
    if not capture.isOpened():
        raise SourceError(_why_closed(number))
    capture.set(cv2.CAP_PROP_FOURCC, _COMPRESSED)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, _WANTED_WH[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _WANTED_WH[1])
    capture.set(cv2.CAP_PROP_FPS, _WANTED_RATE)
    if sys.platform == "win32":  # DirectShow may drop the format when the size or the rate changes.
        capture.set(cv2.CAP_PROP_FOURCC, _COMPRESSED)
    return capture


def open_stream(url: str, shown_as: str) -> cv2.VideoCapture:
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
