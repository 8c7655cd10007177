"""Where shipped and stored files live, and how files are written safely."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import BinaryIO

from setvision.errors import SetvisionError, os_cause

_PACKAGE = Path(__file__).resolve().parent
SAMPLE_PHOTO = "sample_images/rectangle-edition.jpg"
SAMPLE_FILM = "sample_images/game.mp4"


def shipped(relative: str) -> Path:
    """A file from models/ or sample_images/: inside an installed package, or beside it in a checkout."""
    inside = _PACKAGE / relative
    return inside if inside.exists() else _PACKAGE.parent / relative


def data_folder() -> Path:
    """The user's folder for game records and phone pairing."""
    from platformdirs import user_data_path

    return Path(os.environ.get("SETVISION_DATA") or user_data_path("setvision", appauthor=False))


def dated_names(stem: str) -> Iterator[str]:
    """Names that carry the present time, then numbered ones for when that is taken."""
    name = f"{stem}-{datetime.now():%Y%m%d-%H%M%S}"
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except (OSError, ValueError):
        return False


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    with writing_whole(path, mode) as file:
        file.write(content)


@contextmanager
def writing_whole(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Write through a temporary file, so that a failure leaves what was at `path` as it was."""
    target = Path(os.path.realpath(path))
    partial = target.parent / f".{os.urandom(6).hex()}.partial"
    try:
        if target.exists() and not target.is_file():
            with path.open("wb") as device:  # A device or a pipe must not be replaced.
                yield device
            return
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
        partial.replace(target)
    except OSError as error:
        raise SetvisionError(f"Cannot write {path}: {os_cause(error)}. Choose another place.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def put_on_disk(file: BinaryIO) -> None:
    """For what may soon be the only copy, and so must outlast a power cut."""
    file.flush()
    os.fsync(file.fileno())
