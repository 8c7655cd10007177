"""The summaries of games already seen, kept apart from the records. Losing them costs only time."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from setvision import __version__
from setvision.coach.summary import Summary, summary_from_json
from setvision.errors import SetvisionError
from setvision.files import data_folder, write_whole

_EDITION = 1  # Raise it when a summary's fields or meaning change within a release.


class Entry(NamedTuple):
    """`stamp` is the log's size and its times of change, as they were when it was read."""

    stamp: list[int]
    started: str
    summary: Summary


def cache_path(folder: Path) -> Path:
    return data_folder() / "cache" / f"history-{sha256(bytes(folder.absolute())).hexdigest()[:16]}"


def load_entries(folder: Path) -> dict[str, Entry]:
    """By record's name. None of them, if the cache is missing, damaged or another version's."""
    try:
        seal, _, content = cache_path(folder).read_bytes().partition(b"\n")
    except OSError:
        return {}
    stored = json.loads(content) if seal == _seal(content) else {}
    return {name: Entry(stamp, started, summary_from_json(game)) for name, (stamp, started, game) in stored.items()}


def save_entries(folder: Path, entries: Mapping[str, Entry]) -> None:
    path, content = cache_path(folder), json.dumps(entries, separators=(",", ":")).encode()
    with suppress(OSError, SetvisionError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, _seal(content) + b"\n" + content)


def _seal(content: bytes) -> bytes:
    return f"{__version__} {_EDITION} {sha256(content).hexdigest()}".encode()
