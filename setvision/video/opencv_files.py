"""Hand files to OpenCV, which crashes on a name that is not UTF-8."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2

from setvision.errors import SourceError


def check_ffmpeg() -> None:
    """Some wheels of OpenCV lack it, and every video would then seem damaged."""
    if not cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG):
        python = " with the x64 Python, even on an Arm computer" * (sys.platform == "win32")
        raise SourceError(f"This OpenCV has no FFmpeg, so it cannot read video. Install setvision again{python}.")


@contextmanager
def safe_name(path: Path) -> Iterator[str]:
    """A name by which OpenCV can open the file: its own, or else that of a link which lasts while it is opened."""
    name = str(path.absolute())
    if name.encode(errors="replace") == os.fsencode(name):
        yield name
        return
    with tempfile.TemporaryDirectory(prefix="setvision-") as folder:
        link = Path(folder, "video" + path.suffix * path.suffix.isascii())
        link.symlink_to(name)
        yield str(link)


def open_capture(path: Path) -> cv2.VideoCapture:
    check_ffmpeg()
    with safe_name(path) as name:
        return cv2.VideoCapture(name, cv2.CAP_FFMPEG)


def stored_times(path: Path) -> Iterator[float]:
    """The time of each stored frame, in the order stored. Nothing is decoded, so this is quick."""
    capture = open_capture(path)
    try:
        capture.set(cv2.CAP_PROP_FORMAT, -1)
        while capture.grab():
            yield capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
    finally:
        capture.release()  # Windows cannot rename a file that is open.
