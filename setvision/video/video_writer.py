"""Write the overlaid video. OpenCV's writer fails silently, so everything is checked."""

from __future__ import annotations

import os
from pathlib import Path

import cv2

from setvision.errors import SetvisionError, os_cause
from setvision.files import same_file
from setvision.pictures.arrays import Pixels, shrink
from setvision.video.frames import Frame, Source
from setvision.wording import listed

_CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG", ".webm": "VP80"}
_LONGEST_GAP_SECONDS = 2


class VideoWriter:
    """Frames are repeated or dropped to keep to their times. The target is replaced only by a finished file."""

    def __init__(self, path: Path, source: Source) -> None:
        if path.suffix.lower() not in _CODECS:
            raise SetvisionError(f"Cannot write {path}: its name must end in {listed(_CODECS, 'or')}.")
        if not source.is_live and same_file(path, Path(source.name)):
            raise SetvisionError(f"Cannot write {path}: that is the video itself. Choose another name.")
        if path.is_dir():
            raise SetvisionError(f"Cannot write {path}: it is a folder. Choose another name.")
        self._path, self._rate = path, source.rate
        self._partial = path.resolve().with_name(f"setvision-{os.getpid()}-partial{path.suffix}")
        try:
            self._partial.touch()
        except OSError as error:
            raise SetvisionError(f"Cannot write {path}: {os_cause(error)}. Choose another place.") from error
        self._writer: cv2.VideoWriter | None = None
        self._size_wh, self._written_to = (0, 0), 0.0

    def write(self, frame: Frame, picture_bgr: Pixels) -> None:
        """Write the marked picture of this frame, at the size of the source."""
        time = frame.time
        if self._writer is None:
            self._size_wh, self._written_to = (frame.pixels_bgr.shape[1], frame.pixels_bgr.shape[0]), time
            codec = cv2.VideoWriter.fourcc(*_CODECS[self._path.suffix.lower()])
            self._writer = cv2.VideoWriter(str(self._partial), codec, self._rate, self._size_wh)
            if not self._writer.isOpened():
                raise SetvisionError(f"Cannot write {self._path}: this OpenCV lacks the format. Try .avi.")
        picture_bgr = shrink(picture_bgr, self._size_wh)
        self._written_to = max(self._written_to, time - _LONGEST_GAP_SECONDS)
        while self._written_to < time + 0.5 / self._rate:
            self._writer.write(picture_bgr)
            self._written_to += 1 / self._rate

    def close(self) -> None:
        try:
            if self._writer is not None and self._writer.isOpened():
                self._writer.release()
                if not _plays(self._partial):
                    raise SetvisionError(f"Cannot write {self._path}. Check that the disk has room.")
                self._partial.replace(self._path.resolve())
        finally:
            self._partial.unlink(missing_ok=True)


def _plays(path: Path) -> bool:
    capture = cv2.VideoCapture(str(path))
    try:
        return capture.read()[0]
    finally:
        capture.release()  # Windows cannot rename a file that is open.
