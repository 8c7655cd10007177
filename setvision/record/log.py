"""A game's record: a folder with an append-only log of events, and the picture behind each ruling."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

from setvision.errors import SetvisionError, os_cause
from setvision.files import data_folder, dated_names
from setvision.referee.ledger import Ledger
from setvision.tracking.events import Event

FORMAT = "setvision-game"
VERSION = 1
LOG_NAME = "events.jsonl"

_MAX_LOG_BYTES = 64 << 20


def default_folder() -> Path:
    return data_folder() / "games"


def picture_path(record: Path, call: int) -> Path:
    return record / f"take-{call:03d}.jpg"


def find_record(place: Path | None) -> Path:
    """The record at `place`, which may be its log, or the latest in a folder of records."""
    place = place or default_folder()
    if place.is_file() and place.name == LOG_NAME:
        return place.parent
    if (place / LOG_NAME).is_file():
        return place
    logs = sorted(place.glob(f"*/{LOG_NAME}"), key=lambda log: (log.stat().st_mtime_ns, log.parent.name))
    if not logs:
        raise SetvisionError(f'There is no game record at {place}. Play one with "setvision referee".')
    return logs[-1].parent


def read_record(record: Path) -> tuple[Event, list[Event]]:
    """The header and the events. A line that a crash or a full disk cut short is passed over."""
    log = record / LOG_NAME
    try:
        if log.stat().st_size > _MAX_LOG_BYTES:
            raise SetvisionError(f"Cannot read {log}: it is over {_MAX_LOG_BYTES >> 20} MB, too large for a game.")
        header, *events = [
            fields for line in log.read_bytes().splitlines() if (fields := _parsed(line)) is not None
        ] or [{}]
    except OSError as error:
        raise SetvisionError(f"Cannot read {log}: {os_cause(error)}.") from error
    if header.get("format") != FORMAT:
        raise SetvisionError(f"Cannot read {log}: it is not a game record.")
    if header.get("version") != VERSION:
        raise SetvisionError(f"Cannot read {log}: it is in format version {header.get('version')}. Update setvision.")
    try:
        Ledger(events).standings()
    except (LookupError, TypeError, ValueError, AttributeError, SetvisionError) as error:
        raise SetvisionError(f"Cannot read {log}: it is damaged.") from error
    return header, events


def _parsed(line: bytes) -> Event | None:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


class RecordWriter:
    """Appends to one record. A failed write warns once, and is tried again with the next."""

    def __init__(self, record: Path, warn: Callable[[str], None]) -> None:
        self.folder, self._warn = record, warn
        try:
            self._log: BinaryIO = (record / LOG_NAME).open("a+b", buffering=0)
            size = self._log.seek(0, os.SEEK_END)
            self._log.seek(max(0, size - 1))
            self._unwritten = b"" if self._log.read(1) in (b"", b"\n") else b"\n"
        except OSError as error:
            raise SetvisionError(f"Cannot write the record in {record}: {os_cause(error)}.") from error
        self._failing = False

    @classmethod
    def create(cls, parent: Path, source: str, warn: Callable[[str], None]) -> RecordWriter:
        """A new record in a folder of its own, so that none is ever overwritten."""
        try:
            parent.mkdir(parents=True, exist_ok=True)
            record = next(parent / name for name in dated_names("game") if _made(parent / name))
        except OSError as error:
            raise SetvisionError(
                f"Cannot keep a record in {parent}: {os_cause(error)}. Use --record DIR or --no-record."
            ) from error
        writer = cls(record, warn)
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        writer.append([{"format": FORMAT, "version": VERSION, "started": started, "source": source}])
        return writer

    def append(self, events: Iterable[Event]) -> None:
        """The events are on disk when this returns, so announce them afterwards."""
        self._unwritten += b"".join(
            json.dumps(event, ensure_ascii=False).encode(errors="backslashreplace") + b"\n" for event in events
        )
        try:
            while self._unwritten:
                self._unwritten = self._unwritten[self._log.write(self._unwritten) :]
            os.fsync(self._log.fileno())
            self._failing = False
        except OSError as error:
            self._failed(error)

    def keep_picture(self, call: int, jpeg: bytes) -> None:
        self._keep(picture_path(self.folder, call), jpeg)

    def keep_replay(self, call: int, frames: Iterable[tuple[float, bytes]]) -> None:
        for time, jpeg in frames:
            self._keep(self.folder / f"replay-{call:03d}" / f"{time:09.3f}.jpg", jpeg)

    def close(self) -> None:
        self._log.close()

    def _keep(self, path: Path, content: bytes) -> None:
        try:
            path.parent.mkdir(exist_ok=True)
            if not path.exists():
                path.write_bytes(content)
        except OSError as error:
            self._failed(error)

    def _failed(self, error: OSError) -> None:
        if not self._failing:
            self._warn(f"Cannot write the record: {os_cause(error)}. The game goes on. Free some space to keep it.")
        self._failing = True


def _made(folder: Path) -> bool:
    try:
        folder.mkdir()
    except FileExistsError:
        return False
    return True
