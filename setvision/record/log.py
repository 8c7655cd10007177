"""Finding and reading a game's record: a folder with an append-only log of events, and pictures."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from setvision.errors import SetvisionError, os_cause
from setvision.files import data_folder
from setvision.referee.ledger import Ledger
from setvision.table.events import Event, Setup, event_from_json
from setvision.wording import listed

FORMAT = "setvision-game"
VERSION = 2
LOG_NAME = "events.jsonl"

_READABLE_VERSIONS = (1, 2)  # Version 2 only adds events, fields and rules.
_MAX_LOG_BYTES = 64 << 20
_LINES_NAMED = 5
_DAMAGE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError, SetvisionError)


@dataclass(frozen=True)
class StoredGame:
    """`ledger` has taken in all the events. `damaged_lines` are numbered from 1."""

    folder: Path
    started: str
    source: str
    events: tuple[Event, ...]
    ledger: Ledger
    damaged_lines: tuple[int, ...]

    @property
    def warning(self) -> str | None:
        if not self.damaged_lines:
            return None
        lines, more = self.damaged_lines[:_LINES_NAMED], ["more"] if self.damaged_lines[_LINES_NAMED:] else []
        which = f"Line {lines[0]} is" if len(lines) == 1 else f"Lines {listed([*lines, *more])} are"
        return f"{which} damaged in {self.folder / LOG_NAME}, so the scores may be short."


def default_folder() -> Path:
    return data_folder() / "games"


def picture_path(record: Path, call: int) -> Path:
    return record / f"take-{call:03d}.jpg"


def table_picture_path(record: Path, number: int) -> Path:
    return record / f"table-{number:03d}.jpg"


def find_record(place: Path | None) -> Path:
    """The record at `place`, which may be its log. In a folder of records, the latest that was played."""
    place = place or default_folder()
    if place.is_file() and place.name == LOG_NAME:
        return place.parent
    if place.is_file():
        raise SetvisionError(f"{place} is not a game record. Give a game's folder, which holds {LOG_NAME}.")
    if (place / LOG_NAME).is_file():
        return place
    logs = sorted(place.glob(f"*/{LOG_NAME}"), key=lambda log: (log.stat().st_mtime_ns, log.parent.name), reverse=True)
    if not logs:
        raise SetvisionError(f'There is no game record at {place}. Play one with "setvision referee".')
    return next(filter(_may_have_been_played, logs), logs[0]).parent


def load_record(record: Path) -> StoredGame:
    """A line that cannot be read is passed over, and named."""
    log = record / LOG_NAME
    (_, first), *lines = list(_lines(log)) or [(1, b"")]
    header = _header(first, log)
    events, ledger, damaged = [], Ledger(), []
    for number, line in lines:
        try:
            ledger.apply(event := event_from_json(json.loads(line)))
            events.append(event)
        except _DAMAGE:
            damaged.append(number)
    if damaged and not any(isinstance(event, Setup) for event in events):
        raise SetvisionError(f"Cannot read {log}: line {damaged[0]}, which names the players, is damaged.")
    started, source = str(header.get("started", "")), str(header.get("source", ""))
    return StoredGame(record, started, source, tuple(events), ledger, tuple(damaged))


def _lines(log: Path) -> Iterator[tuple[int, bytes]]:
    try:
        if log.stat().st_size > _MAX_LOG_BYTES:
            raise SetvisionError(f"Cannot read {log}: it is over {_MAX_LOG_BYTES >> 20} MB, too large for a game.")
        content = log.read_bytes()
    except OSError as error:
        raise SetvisionError(f"Cannot read {log}: {os_cause(error)}.") from error
    return ((number, line) for number, line in enumerate(content.splitlines(), 1) if line.strip())


def _header(line: bytes, log: Path) -> dict[str, Any]:
    header = None
    with suppress(ValueError, RecursionError):
        header = json.loads(line)
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise SetvisionError(f"Cannot read {log}: it is not a game record, or its first line is damaged.")
    if header.get("version") not in _READABLE_VERSIONS:
        raise SetvisionError(f"Cannot read {log}: it is in format version {header.get('version')}. Update setvision.")
    return header


def _may_have_been_played(log: Path) -> bool:
    """Whether any event names a call. One that cannot be read counts, so that no older game is quietly opened."""
    try:
        return any(b'"call":' in line for _, line in _lines(log))
    except SetvisionError:
        return True
