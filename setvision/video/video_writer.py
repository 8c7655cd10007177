"""Write the overlaid video. OpenCV's writer fails silently, so everything is checked."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

import cv2

from setvision.errors import SetvisionError, os_cause
from setvision.files import same_file
from setvision.pictures.arrays import Pixels, shrink
from setvision.video.containers import examine
from setvision.video.frames import Frame, Source
from setvision.video.opencv_files import check_ffmpeg, safe_name, stored_times
from setvision.wording import listed

_CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG", ".webm": "VP80"}
_LONGEST_LIVE_GAP, _LONGEST_FILE_GAP = 2, 120  # Seconds. A lost camera leaves a short pause, a still file its own.
_FRAMES_BETWEEN_CHECKS = 30


class VideoWriter:
    """Frames are repeated or dropped to keep to their times. The target is replaced only by a finished file."""

    def __init__(self, path: Path, source: Source) -> None:
        if path.suffix.lower() not in _CODECS:
            raise SetvisionError(f"Cannot write {path}: its name must end in {listed(_CODECS, 'or')}.")
        if not source.is_live and same_file(path, Path(source.name)):
            raise SetvisionError(f"Cannot write {path}: that is the video itself. Choose another name.")
        if path.exists() and not path.is_file():
            kind = "a folder" if path.is_dir() else "not an ordinary file"
            raise SetvisionError(f"Cannot write {path}: it is {kind}. Choose another name.")
        check_ffmpeg()
        self._path, self._rate = path, round(source.rate, 2)  # MPEG-4 cannot state a finer rate, such as 119.937.
        self._longest_gap = _LONGEST_LIVE_GAP if source.is_live else _LONGEST_FILE_GAP
        self._partial = path.resolve().with_name(f"setvision-{os.getpid()}-partial{path.suffix}")
        try:
            self._partial.touch()
        except OSError as error:
            raise SetvisionError(f"Cannot write {path}: {os_cause(error)}. Choose another place.") from error
        self._writer: cv2.VideoWriter | None = None
        self._size_wh, self._written_to, self._count = (0, 0), 0.0, 0

    @property
    def has_frames(self) -> bool:
        return self._count > 0

    def write(self, frame: Frame, picture_bgr: Pixels) -> None:
        """Write the marked picture of this frame, at the size of the source."""
        time = frame.time
        if self._writer is None:
            self._size_wh, self._written_to = (frame.pixels_bgr.shape[1], frame.pixels_bgr.shape[0]), time
            codec = cv2.VideoWriter.fourcc(*_CODECS[self._path.suffix.lower()])
            with safe_name(self._partial) as name:
                self._writer = cv2.VideoWriter(name, codec, self._rate, self._size_wh)
            if not self._writer.isOpened():
                self._check_room()
                raise SetvisionError(f"Cannot write {self._path}: this OpenCV lacks the format. Try .avi.")
        picture_bgr = shrink(picture_bgr, self._size_wh)
        self._written_to = max(self._written_to, time - self._longest_gap)
        while self._written_to < time + 0.5 / self._rate:
            self._writer.write(picture_bgr)
            self._written_to, self._count = self._written_to + 1 / self._rate, self._count + 1
            if self._count % _FRAMES_BETWEEN_CHECKS == 0:
                self._check_room()

    def close(self) -> None:
        if self._writer is None or not self._writer.isOpened():
            self._partial.unlink(missing_ok=True)
            return
        self._writer.release()
        if not self._is_whole():
            self._partial.unlink(missing_ok=True)
            raise self._no_room()
        try:
            self._partial.replace(self._path.resolve())
        except OSError as error:
            raise SetvisionError(
                f"Cannot write {self._path}: {os_cause(error)}. The video is kept as {self._partial}."
            ) from error

    def _is_whole(self) -> bool:
        if not self._partial.exists() or examine(self._partial).is_cut:
            return False
        return sum(1 for _ in stored_times(self._partial)) >= self._count

    def _check_room(self) -> None:
        """So that a full disk is told when it fills, and not at the end of the evening."""
        disk = shutil.disk_usage(self._partial.parent)
        if disk.total and not disk.free:  # Some network drives give no figures.
            raise self._no_room()

    def _no_room(self) -> SetvisionError:
        return SetvisionError(f"Cannot write {self._path}: the disk has no room for it. Free some space.")
