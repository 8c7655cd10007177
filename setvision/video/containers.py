"""What a video file says of its own length. OpenCV's frame count cannot prove that frames are missing:
it includes those that an edit list hides, and in Matroska it comes from the longest stream, which may be sound.
"""

from __future__ import annotations

import os
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

_MOVIE_STARTS = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_MATROSKA = b"\x1aE\xdf\xa3"
_MOST_PARTS = 100_000


@dataclass(frozen=True)
class Container:
    is_cut: bool = False
    """It ends before its own sizes say that it does, or they lead into rubbish."""
    seconds: float | None = None
    """How long its picture lasts after any trimming, where it says."""
    counts_frames: bool = False
    """Its frame count is of the frames that are to be shown."""


def examine(path: Path) -> Container:
    with path.open("rb") as file:
        header, size = file.read(12), file.seek(0, os.SEEK_END)
        try:
            if header[4:8] in _MOVIE_STARTS:
                return Container(max(end for _, _, end in _boxes(file, 0, size)) != size, _picture_seconds(file, size))
            if header.startswith(_MATROSKA):
                return Container(_matroska_is_cut(file, size))
            if header[8:] == b"AVI ":
                return Container(_avi_is_cut(file, size), counts_frames=True)
            if header.startswith(b"FLV"):
                return Container(_flv_is_cut(file, size))
        except (struct.error, ValueError, IndexError):
            return Container(is_cut=True)
    return Container()


def _read(file: BinaryIO, position: int, count: int) -> bytes:
    file.seek(position)
    return file.read(count)


def _boxes(file: BinaryIO, start: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """The kind, and the start and end of the content, of each MP4 or QuickTime box in a stretch of the file."""
    for _ in range(_MOST_PARTS):
        if start + 8 > end:
            return
        (length, kind), content = struct.unpack(">I4s", _read(file, start, 8)), start + 8
        if length == 1:
            (length,), content = struct.unpack(">Q", file.read(8)), start + 16
        length = length or end - start
        if not kind.strip(b"\0") or start + length < content:
            return
        yield kind, content, (start := start + length)


def _inside(file: BinaryIO, span: tuple[int, int], wanted: bytes) -> list[tuple[int, int]]:
    return [(start, end) for kind, start, end in _boxes(file, *span) if kind == wanted]


def _picture_seconds(file: BinaryIO, size: int) -> float | None:
    """From the header of the first track that has a width. A fragmented movie's covers only its start."""
    for movie in _inside(file, (0, size), b"moov"):
        if _inside(file, movie, b"mvex"):
            return None
        head = _read(file, _inside(file, movie, b"mvhd")[0][0], 24)
        (ticks_a_second,) = struct.unpack_from(">I", head, 20 if head[0] else 12)
        for track in _inside(file, movie, b"trak"):
            head = _read(file, _inside(file, track, b"tkhd")[0][0], 96)
            ticks, width = struct.unpack_from(">28xQ52xI" if head[0] else ">20xI52xI", head)
            if width and ticks_a_second and 0 < ticks < 2**32 - 1:
                return float(ticks / ticks_a_second)
    return None


def _matroska_is_cut(file: BinaryIO, size: int) -> bool:
    """A header, then a segment whose parts must follow one another to its end. A live recording gives no lengths."""
    _, header_end = _element(file, 0)
    position, segment_end = _element(file, header_end or 0)
    for _ in range(_MOST_PARTS):
        if position >= (segment_end or size):
            return position > size
        if (end := _element(file, position)[1]) is None:
            return (segment_end or 0) > size
        position = end
    return False


def _element(file: BinaryIO, start: int) -> tuple[int, int | None]:
    """Where a Matroska element's content starts and ends. Its id and its length each say how many bytes they take."""
    head = _read(file, start, 12)
    id_bytes = 9 - head[0].bit_length()
    length_bytes = 9 - head[id_bytes].bit_length()
    if id_bytes > 4 or length_bytes > 8:
        raise ValueError("no element starts here")
    unknown, content = (1 << 7 * length_bytes) - 1, start + id_bytes + length_bytes
    length = int.from_bytes(head[id_bytes : id_bytes + length_bytes]) & unknown
    return content, None if length == unknown else content + length


def _avi_is_cut(file: BinaryIO, size: int) -> bool:
    """The file is one RIFF chunk for each gigabyte."""
    end = 0
    while (head := _read(file, end, 8)).startswith(b"RIFF"):
        end += 8 + int.from_bytes(head[4:], "little")
    return end > size


def _flv_is_cut(file: BinaryIO, size: int) -> bool:
    """The file ends with the length of its last tag, which the tag's own 11-byte header repeats."""
    length = int.from_bytes(_read(file, size - 4, 4))
    return length > size - 4 or int.from_bytes(_read(file, size - 3 - length, 3)) + 11 != length
