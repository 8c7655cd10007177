"""The evidence in a record's folder: each ruling's pictures, and the replays of disputed takes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from setvision.geometry import Quad
from setvision.record.sound import as_wav, from_wav

_FRAME_NAME = re.compile(r"-?\d+\.\d+\.jpg")
_JPEG_END = b"\xff\xd9"
_OUTLINES, _SOUND = "outlines.json", "sound.wav"


@dataclass(frozen=True)
class Frame:
    """`outlines` are of the cards ruled on, in fractions of the picture's size."""

    time: float
    jpeg: bytes
    outlines: tuple[Quad, ...] = ()


@dataclass(frozen=True)
class Clip:
    """The seconds round a ruling, in game time. `sound` starts with the first frame, and may be empty."""

    frames: tuple[Frame, ...]
    sound: bytes = b""


def card_picture_path(record: Path, call: int, index: int) -> Path:
    """Of a ruling's card, counted from 0. A card that the camera never had in view has no such file."""
    return record / f"card-{call:03d}-{index + 1}.jpg"


def read_jpeg(path: Path) -> bytes | None:
    """None for a file that is missing, or that a crash or a full disk cut short."""
    content = _read(path)
    return content if content.endswith(_JPEG_END) else None


def clip_files(record: Path, call: int, clip: Clip) -> Iterator[tuple[Path, bytes]]:
    folder = _clip_folder(record, call)
    names = [f"{frame.time:09.3f}.jpg" for frame in clip.frames]
    yield from ((folder / name, frame.jpeg) for name, frame in zip(names, clip.frames, strict=True))
    outlines = {name: frame.outlines for name, frame in zip(names, clip.frames, strict=True)}
    yield folder / _OUTLINES, json.dumps(outlines).encode()
    if clip.sound:
        yield folder / _SOUND, as_wav(clip.sound)


def read_clip(record: Path, call: int) -> Clip | None:
    """What can be read of a stored replay. One from a version 1 record has frames alone."""
    folder = _clip_folder(record, call)
    outlines = _read_outlines(folder / _OUTLINES)
    try:
        paths = [path for path in folder.iterdir() if _FRAME_NAME.fullmatch(path.name)]
    except OSError:
        return None
    paths.sort(key=lambda path: float(path.stem))
    frames = tuple(
        Frame(float(path.stem), jpeg, outlines.get(path.name, ())) for path in paths if (jpeg := read_jpeg(path))
    )
    if not frames:
        return None
    in_step = next(iter(outlines), None) == f"{frames[0].time:09.3f}.jpg"  # The sound starts with that frame.
    return Clip(frames, from_wav(_read(folder / _SOUND)) if in_step else b"")


def _clip_folder(record: Path, call: int) -> Path:
    return record / f"replay-{call:03d}"


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _read_outlines(path: Path) -> dict[str, tuple[Quad, ...]]:
    try:
        return {
            name: tuple(tuple((float(x), float(y)) for x, y in quad) for quad in quads)
            for name, quads in json.loads(_read(path)).items()
        }
    except (ValueError, TypeError, AttributeError):
        return {}
