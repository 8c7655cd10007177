"""The film that a record can hold: JPEGs end to end, each with a comment that gives its time.

Ordinary players open it as Motion JPEG. It is only ever appended to, so a kill costs at most its last picture.
"""

from __future__ import annotations

import json
import math
import os
import re
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import JpegImagePlugin

from setvision.errors import SourceError
from setvision.pictures.arrays import Pixels
from setvision.video.frames import USUAL_RATE, Frame, check_size

FILM_NAME = "film.mjpg"

_START_OF_JPEG = b"\xff\xd8"
_SIGNATURE = b"setvision"
_HEAD = struct.Struct(f">4sH{len(_SIGNATURE)}s")  # The JPEG's start and a comment's marker, its length, our name.
_MARKERS = _START_OF_JPEG + b"\xff\xfe"
_ANY_HEAD = re.compile(re.escape(_MARKERS) + b".." + _SIGNATURE, re.DOTALL)
_SEARCH_BYTES = 1 << 20


@dataclass(frozen=True)
class Entry:
    """One picture's place in the file, and the times of the frames that showed it."""

    times: tuple[float, ...]
    start: int
    end: int


def is_kept_film(header: bytes) -> bool:
    return len(header) >= _HEAD.size and _HEAD.unpack_from(header)[::2] == (_MARKERS, _SIGNATURE)


def packed(jpeg: bytes, times: Sequence[float]) -> bytes:
    """The picture as the film holds it."""
    rest = jpeg.removeprefix(_START_OF_JPEG)
    comment = json.dumps({"times": list(times), "bytes": len(rest)}).encode()
    return _HEAD.pack(_MARKERS, 2 + len(_SIGNATURE) + len(comment), _SIGNATURE) + comment + rest


def entries(file: BinaryIO) -> Iterator[Entry]:
    """Each whole picture, on either side of any damage."""
    size, start = file.seek(0, os.SEEK_END), 0
    while start + _HEAD.size <= size:
        file.seek(start)
        entry = None
        if is_kept_film(head := file.read(_HEAD.size)):
            comment_end = start + len(_MARKERS) + _HEAD.unpack(head)[1]
            with suppress(ValueError):
                times, length = _read_comment(file.read(max(0, comment_end - file.tell())))
                entry = Entry(times, start, comment_end + length)
        if entry and entry.end <= size:
            yield entry
            start = entry.end
        else:
            file.seek(start + 1)
            found = _ANY_HEAD.search(file.read(_SEARCH_BYTES + _HEAD.size))
            start += 1 + (found.start() if found else _SEARCH_BYTES)


def _read_comment(comment: bytes) -> tuple[tuple[float, ...], int]:
    try:
        fields = json.loads(comment)
        times, length = tuple(map(float, fields["times"])), int(fields["bytes"])
    except (LookupError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError("the comment is not a film's") from error
    if not times or length <= 0 or not all(map(math.isfinite, times)):
        raise ValueError("the comment is not a film's")
    return times, length


class KeptFilm:
    """The frames that a game was given, at the times when it was given them."""

    is_live = False
    clock = trouble = None

    def __init__(self, path: Path) -> None:
        self.name, self.ended = str(path), False
        self._file = path.open("rb")
        self._entries = list(entries(self._file))
        if not self._entries:
            self.close()
            raise SourceError(f"Cannot read {path}: it is damaged or cut short. Copy it again.")
        last = self._entries[-1].times[-1]
        span, count = last - self._entries[0].times[0], sum(len(entry.times) for entry in self._entries)
        self.duration: float | None = last
        self.rate = min(USUAL_RATE, max(1, round(count / span))) if span > 0 else USUAL_RATE
        self._frames = self._decoded()

    def read(self) -> Frame | None:
        frame = next(self._frames, None)
        self.ended = frame is None
        return frame

    def close(self) -> None:
        self._file.close()

    def _decoded(self) -> Iterator[Frame]:
        """All that can be read is given. Then any damage is named, since a ruling may have been lost in it."""
        damaged_at, time, end = None, 0.0, 0
        for entry in self._entries:
            pixels = self._pixels(entry)
            if damaged_at is None and (pixels is None or entry.start != end):
                damaged_at = time
            time, end = entry.times[-1], entry.end
            if pixels is not None:
                yield from (Frame(each, pixels.copy()) for each in entry.times)
        self._file.seek(end)
        if damaged_at is None and len(rest := self._file.read(_HEAD.size)) == _HEAD.size and not is_kept_film(rest):
            damaged_at = time
        if damaged_at is not None:
            raise SourceError(f"Cannot read all of {self.name}: it is damaged at {damaged_at:.0f} s. Copy it again.")

    def _pixels(self, entry: Entry) -> Pixels | None:
        self._file.seek(entry.start)
        try:
            check_size(*JpegImagePlugin.JpegImageFile(self._file).size, self.name)
        except (SyntaxError, OSError):
            return None
        self._file.seek(entry.start)
        return cv2.imdecode(np.frombuffer(self._file.read(entry.end - entry.start), np.uint8), cv2.IMREAD_COLOR)
